import { followUp } from "../../actions/delegating.js";
import { html } from "../../html.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";
import { CellTable } from "./CellTable.js";
import { Figures } from "./Figures.js";
import { Headline } from "./Headline.js";
import { Passages } from "./Passages.js";

/** @param {{overview: Overview}} props */
export function Conclusion({ overview: { result, headline, paper, rounds } }) {
  const { run, found, instead, set_aside, citations, interpreted } = result;
  const onCell = (/** @type {Cell} */ cell) => showDialog({ kind: "source", run, cell });
  /** @param {Citation} citation @param {number} number */
  function onPassage(citation, number) {
    const source = result.sources.find((each) => each.sha256 === citation.sha256);
    showDialog({ kind: "passage", run, citation, number, pictured: source?.media_type === "application/pdf", url: source?.url });
  }
  return html`
    <${Headline} status=${result.status} headline=${headline} interpreted=${interpreted} citations=${citations.length}>
      <button class="primary" onClick=${() => showDialog({ kind: "report", run })}>${t("Issue report")}</button>
    <//>
    ${result.status === "failed" && rounds.at(-1)?.replied?.fault && html`
      <button onClick=${() => showDialog({ kind: "settings", page: "models" })}>${t("Check the model's settings")}</button>`}
    <${Figures} figures=${result.figures} titled=${interpreted} onCell=${onCell} />
    <${Passages} citations=${citations} onOpen=${onPassage} />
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
