import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { clock, day } from "../../format.js";
import { changed, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { copy, exportFile } from "../../shell.js";
import { t } from "../../words.js";

const READABLE = ["application/pdf", "text/plain"];

/** @param {{run: string, overview: Overview}} props */
export function Sources({ run, overview: { result: { sources, figures, citations } } }) {
  const cited = [...figures.flatMap((figure) => figure.inputs), ...citations];
  /** A source opens at the page that the answer cites. @param {string | undefined} sha256 */
  const opened = (sha256) => ({ sha256, page: cited.find((cell) => cell.sha256 === sha256)?.page ?? 1 });
  const [place, setPlace] = useState(/** @type {ReturnType<typeof opened> | null} */ (null));
  const { sha256, page } = place ?? opened(cited[0]?.sha256 ?? sources[0]?.sha256);
  const source = sources.find((each) => each.sha256 === sha256);
  const text = useReply(async () => (source && READABLE.includes(source.media_type) ? api.lines(run, source.sha256, page) : undefined), [sha256, page]);
  if (!sha256) return html`<p class="quiet">${t("This run has no files.")}</p>`;
  return html`
    <select aria-label=${t("File")} value=${sha256} onChange=${changed((input) => setPlace(opened(input.value)))}>
      ${sources.map((each) => html`<option value=${each.sha256}>${each.name}</option>`)}
    </select>
    ${source?.retrieved && html`<p class="hash quiet">${source.url} · ${day(source.retrieved)} ${clock(source.retrieved)}</p>`}
    <p class="hash quiet">SHA-256 ${sha256}</p>
    <p class="spread">
      <button class="link" onClick=${() => exportFile({ kind: "source", run, sha256 })}>${t("Download the file")}</button>
      ${text && html`<button class="link" onClick=${() => exportFile({ kind: "text", run, sha256 })}>${t("Download all its text")}</button>`}
    </p>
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
