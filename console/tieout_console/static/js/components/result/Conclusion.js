import { followUp } from "../../actions/delegating.js";
import { html } from "../../html.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";
import { CellTable } from "./CellTable.js";
import { Figures } from "./Figures.js";
import { Headline } from "./Headline.js";

/** @param {{overview: Overview}} props */
export function Conclusion({ overview: { result, headline, paper } }) {
  const { run, found, instead, set_aside } = result;
  const onCell = (/** @type {Cell} */ cell) => showDialog({ kind: "source", run, cell });
  return html`
    <${Headline} status=${result.status} headline=${headline}>
      <button class="primary" onClick=${() => showDialog({ kind: "report", run })}>${t("Issue report")}</button>
    <//>
    <${Figures} figures=${result.figures} onCell=${onCell} />
    ${set_aside.length > 0 && html`
      <details>
        <summary>${t("Evidence set aside")} (${set_aside.length})</summary>
        <${CellTable} cells=${set_aside} heading=${t("Why it was not used")} onCell=${onCell} />
      </details>`}
    ${instead.length > 0 && html`
      <h2 class="label">${t("What can be asked of these files")}</h2>
      <ul class="suggestions">
        ${instead.map((question) => html`<li><button onClick=${() => followUp(run, question)}>${question}</button></li>`)}
      </ul>`}
    ${found.length > 0 && html`
      <h2 class="label">${t("What the proposer found instead (not verified)")}</h2>
      <ul class="found">${found.map((each) => html`<li>${each}</li>`)}</ul>`}
    ${paper.length > 0 && html`
      <details>
        <summary>${t("Working paper")}</summary>
        <p class="quiet small">${t("The proposer's own notes. Numbers in them are not verified.")}</p>
        ${paper.map((paragraph) => html`<p class="prose">${paragraph}</p>`)}
      </details>`}`;
}
