import { html } from "../../html.js";
import { t } from "../../words.js";
import { Ocr } from "./Ocr.js";
import { Page } from "./Page.js";
import { Sheet } from "./Sheet.js";

/** @param {Tag} tag */
const tagged = ({ concept, value, scale, period, dimensions }) => [
  concept,
  scale ? `${value} × 10^${scale}` : value,
  period.end && (period.months ? t("{months} months to {end}", period) : t("at {end}", period)),
  ...dimensions.map(([axis, member]) => `${axis} = ${member}`),
].filter(Boolean).join(" · ");

/** A cell, marked on its page or its sheet. @param {{run: string, cell: Cell}} props */
export function CellSource({ run, cell }) {
  const { sha256, sheet, box, reason, tag } = cell;
  return html`
    <p class="dialog-note">
      ${cell.row || t("Total with no label")} · ${cell.column} · <strong class="mono">${cell.text}</strong><${Ocr} cells=${[cell]} />
      ${tag && html`<span class="sub loose">XBRL ${tagged(tag)}</span>`}
    </p>
    ${cell.page === null
      ? html`<${Sheet} key=${[sha256, sheet, box].join()} run=${run} sha256=${sha256} sheet=${sheet} boxes=${[box]} look=${reason ? "marked aside" : "marked"} />`
      : html`
        <div class="dialog-body light-table" tabindex="0">
          <${Page} key=${sha256 + sheet} run=${run} sha256=${sha256} page=${sheet} boxes=${[box]} look=${reason ? "mark aside" : "mark"}
            alt=${t("Page {page}, with a box around {text}", cell)} />
        </div>`}`;
}
