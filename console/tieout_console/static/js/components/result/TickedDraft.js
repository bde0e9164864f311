import { html } from "../../html.js";
import { t } from "../../words.js";
import { Ocr } from "./Ocr.js";
import { TickMark } from "./TickMark.js";

/** A figure's name is a proposer's word. Its rows are the source's own. @param {{cells: Cell[]}} props */
function Rows({ cells }) {
  const labels = [...new Set(cells.map(({ row }) => row))].filter(Boolean).join(" · ");
  return html`<span class="source-row" title=${labels}>${labels}</span>`;
}

/** A draft's text and tables, with a mark on each claim.
 * @param {{blocks: Block[], claims: Claim[], onClaim: (claim: Claim) => void}} props */
export function TickedDraft({ blocks, claims, onClaim }) {
  /** @type {Claim[][][]} */
  const placed = blocks.map(({ cells }) => cells.map(() => []));
  for (const claim of claims) placed[claim.block]?.[claim.cell]?.push(claim);

  /** A claim's place is in code points. @param {number} block @param {number} cell */
  function ticked(block, cell) {
    const letters = [...blocks[block].cells[cell]];
    let at = 0;
    const pieces = placed[block][cell].flatMap((claim) => {
      const before = letters.slice(at, claim.start).join("");
      at = claim.start + [...claim.text].length;
      return [before, html`
        <button class="claim ${claim.verdict}" title=${claim.figure?.name ?? claim.reason} onClick=${() => onClaim(claim)}>
          <span class="said">${claim.text}</span><${TickMark} verdict=${claim.verdict} /><${Ocr} cells=${claim.figure?.inputs} />
          ${claim.figure && html`<${Rows} cells=${claim.figure.inputs} />`}
        </button>`];
    });
    return [...pieces, letters.slice(at).join("")];
  }

  /** @param {Block} block @param {number} index */
  function part({ table, heading }, index) {
    if (table === null) return heading ? html`<h3>${ticked(index, 0)}</h3>` : html`<p>${ticked(index, 0)}</p>`;
    if (blocks[index - 1]?.table === table) return null;
    const rows = [];
    for (let row = index; blocks[row]?.table === table; row++) {
      rows.push(html`<tr>${blocks[row].cells.map((_, cell) => html`<td>${ticked(row, cell)}</td>`)}</tr>`);
    }
    return html`<div class="sideways" tabindex="0"><table><tbody>${rows}</tbody></table></div>`;
  }

  return blocks.length > 0 && html`<h2 class="part">${t("The draft")}</h2><div class="ticked">${blocks.map(part)}</div>`;
}
