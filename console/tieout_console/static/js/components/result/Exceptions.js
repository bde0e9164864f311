import { placeOf } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Ocr } from "./Ocr.js";
import { Ruling } from "./Ruling.js";
import { TickMark } from "./TickMark.js";

const CONTEXT = 70;

/** The words before and after a claim, or for one in a table, its row and its column.
 * @param {Claim} claim @param {Block[]} blocks */
function settingOf({ text, block, cell, start }, blocks) {
  const { cells, table } = blocks[block];
  const letters = [...cells[cell]];
  const end = start + [...text].length;
  let before = letters.slice(Math.max(0, start - CONTEXT), start).join("");
  let after = letters.slice(end, end + CONTEXT).join("");
  if (start > CONTEXT) before = `…${before.replace(/^\S* /, "")}`;
  if (letters.length > end + CONTEXT) after = `${after.replace(/ \S*$/, "")}…`;
  if (table === null || !cell) return [before, after];
  const head = blocks.find((each) => each.table === table);
  const labels = [cells[0], head !== blocks[block] && head?.cells[cell]];
  return [`${labels.filter(Boolean).join(" · ")}: ${before}`, after];
}

/** The claims that do not tie, those that differ first.
 * @param {{blocks: Block[], claims: Claim[], onClaim: (claim: Claim) => void}} props */
export function Exceptions({ blocks, claims, onClaim }) {
  const listed = ["differs", "unsupported"].flatMap((kind) => claims.filter(({ verdict }) => verdict === kind));
  return listed.length > 0 && html`
    <h2 class="part">${t("Exceptions")}</h2>
    <ol class="exceptions">
      ${listed.map((claim) => {
        const [before, after] = settingOf(claim, blocks);
        const { figure } = claim;
        return html`
          <li>
            <${TickMark} verdict=${claim.verdict} />
            <div>
              <p>${before}<strong class="said">${claim.text}</strong>${after}</p>
              <${Ruling} claim=${claim} />
              ${figure && html`
                <p class="quiet small">
                  <button class="link" onClick=${() => onClaim(claim)}>${figure.name}</button>
                  ${` · ${figure.inputs[0].document}, ${placeOf(figure.inputs[0])}`}<${Ocr} cells=${figure.inputs} />
                </p>`}
            </div>
          </li>`;
      })}
    </ol>`;
}
