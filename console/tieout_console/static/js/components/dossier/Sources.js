import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { clock, day, grouped, hasPages } from "../../format.js";
import { changed, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { copy, exportFile } from "../../shell.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";

const UNREADABLE = "application/octet-stream";

/** @param {{run: string, overview: Overview}} props */
export function Sources({ run, overview: { result: { sources, figures, citations } } }) {
  const cited = [...figures.flatMap((figure) => figure.inputs).map(({ sha256, sheet }) => ({ sha256, page: sheet })), ...citations];
  /** A source opens at the page that the answer cites. @param {string | undefined} sha256 */
  const opened = (sha256) => ({ sha256, page: cited.find((cell) => cell.sha256 === sha256)?.page ?? 1 });
  const [place, setPlace] = useState(/** @type {ReturnType<typeof opened> | null} */ (null));
  const { sha256, page } = place ?? opened(cited[0]?.sha256 ?? sources[0]?.sha256);
  const source = sources.find((each) => each.sha256 === sha256);
  const text = useReply(async () => (source && source.media_type !== UNREADABLE ? api.lines(run, source.sha256, page) : undefined), [sha256, page]);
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
    ${source && text && html`
      <div class="spread">
        ${text.names.length === text.pages
          ? html`
            <select aria-label=${t("Sheet")} value=${page} onChange=${changed((input) => setPlace({ sha256, page: Number(input.value) }))}>
              ${text.names.map((name, index) => html`<option value=${index + 1}>${name}</option>`)}
            </select>`
          : html`
            <label class="tight">
              ${hasPages(source) ? t("Page") : t("Part")}${" "}
              <input type="number" min="1" max=${text.pages} required value=${page}
                onChange=${changed((input) => input.reportValidity() && setPlace({ sha256, page: input.valueAsNumber }))} />
              <span class="quiet"> / ${text.pages}</span>
            </label>`}
        ${hasPages(source)
          ? html`<button class="link" onClick=${() => copy(text.lines.join("\n"))}>${t("Copy page")}</button>`
          : html`<button class="link" onClick=${() => showDialog({ kind: "sheet", run, source, sheet: page })}>${t("View")}</button>`}
      </div>
      <ol class="lines hash" aria-label=${t("Lines")}>${text.lines.map((line) => html`<li>${line}</li>`)}</ol>
      ${text.count > text.lines.length && html`
        <p class="quiet">${t("Lines {first} to {last} of {count}", { first: 1, last: text.lines.length, count: grouped(text.count) })}</p>`}`}`;
}
