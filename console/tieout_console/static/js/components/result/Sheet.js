import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api.js";
import { grouped } from "../../format.js";
import { changed, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

const STEP = 75; // Half a window, so that the next one starts where this one ends.

/** A source that has no pages, as tables of plain text. A long one is shown a window at a time.
 * @param {{run: string, sha256: string, sheet: number, boxes: number[][], look: string}} props */
export function Sheet({ run, sha256, sheet, boxes, look }) {
  const [column, home] = boxes[0] ?? [1, 1];
  const [line, setLine] = useState(home);
  const shown = useReply(() => api.grids(run, sha256, sheet, line, column), [line]);
  const body = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const target = (line === home && body.current?.querySelector(".marked")) || body.current?.querySelector(`[data-line="${line}"]`);
    target?.scrollIntoView({ block: "center", inline: "center" });
  }, [shown]);
  if (!shown) return html`<p class="dialog-body quiet" role="status">${t("Opening…")}</p>`;

  const { first, last, count, grids } = shown;
  /** @param {GridCell} cell @param {number} row */
  const drawn = ({ text, column, width, height, indent, align }, row) => html`
    <td class="${align} ${boxes.some(([left, top]) => left === column && top === row) ? look : ""}"
      colspan=${width} rowspan=${height} style=${{ "--indent": indent }}>${text}</td>`;
  return html`
    <div ref=${body} class="dialog-body sheet-view" tabindex="0">
      ${grids.map(({ rows, letters, prose }) => html`
        <table class="grid ${letters.length ? "lettered" : ""} ${prose ? "paragraphs" : ""}">
          ${letters.length > 0 && html`<thead><tr><td class="rule" />${letters.map((name) => html`<th class="rule" scope="col">${name}</th>`)}</tr></thead>`}
          <tbody>
            ${rows.map((row) => html`
              <tr key=${row.line} data-line=${row.line} class="${row.heading ? "heading" : ""} ${row.after_gap ? "after-gap" : ""}">
                ${letters.length > 0 && html`<th class="rule" scope="row">${row.line}</th>`}
                ${row.cells.map((cell) => drawn(cell, row.line))}
              </tr>`)}
          </tbody>
        </table>`)}
    </div>
    ${(first > 1 || last < count || grids.some(({ narrowed }) => narrowed)) && html`
      <div class="dialog-foot">
        <p class="quiet small grow" role="status">
          ${t("Lines {first} to {last} of {count}", { first: grouped(first), last: grouped(last), count: grouped(count) })}
          ${grids.some(({ narrowed }) => narrowed) && ` · ${t("Some columns are left out")}`}
        </p>
        ${boxes.length > 0 && line !== home && html`<button class="link" onClick=${() => setLine(home)}>${t("Back to the mark")}</button>`}
        <input type="number" min="1" max=${count} aria-label=${t("Go to line")} placeholder=${t("Go to line")}
          onChange=${changed((input) => input.value && input.reportValidity() && setLine(input.valueAsNumber))} />
        <button aria-disabled=${first === 1} onClick=${() => first > 1 && setLine(Math.max(1, first - STEP))}>${t("Lines above")}</button>
        <button aria-disabled=${last === count} onClick=${() => last < count && setLine(Math.min(count, last + 1 + STEP))}>${t("Lines below")}</button>
      </div>`}`;
}
