import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { changed, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { copy, exportFile } from "../../shell.js";
import { t } from "../../words.js";

/** @param {{run: string, overview: Overview}} props */
export function Sources({ run, overview: { sources, result } }) {
  const cited = result.figures.flatMap((figure) => figure.inputs);
  /** A source opens at the page that the answer cites. @param {string | undefined} sha256 */
  const opened = (sha256) => ({ sha256, page: cited.find((cell) => cell.sha256 === sha256)?.page ?? 1 });
  const [{ sha256, page }, setPlace] = useState(opened(cited[0]?.sha256 ?? sources[0]?.sha256));
  const text = useReply(async () => (sha256 ? api.lines(run, sha256, page) : undefined), [sha256, page]);
  if (!sha256) return html`<p class="quiet">${t("This run has no files.")}</p>`;
  return html`
    <select aria-label=${t("File")} value=${sha256} onChange=${changed((input) => setPlace(opened(input.value)))}>
      ${sources.map((source) => html`<option value=${source.sha256}>${source.name}</option>`)}
    </select>
    <p class="hash quiet">SHA-256 ${sha256}</p>
    <p><button class="link" onClick=${() => exportFile({ kind: "text", run, sha256 })}>${t("Download all its text")}</button></p>
    ${text && html`
      <div class="spread">
        <label class="tight">
          ${t("Page")}${" "}
          <input type="number" min="1" max=${text.pages} required value=${page}
            onChange=${changed((input) => input.reportValidity() && setPlace({ sha256, page: input.valueAsNumber }))} />
          <span class="quiet"> / ${text.pages}</span>
        </label>
        <button class="link" onClick=${() => copy(text.lines.join("\n"))}>${t("Copy page")}</button>
      </div>
      <ol class="lines hash" aria-label=${t("Lines")}>${text.lines.map((line) => html`<li>${line}</li>`)}</ol>`}`;
}
