import { placeOf } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Ocr } from "./Ocr.js";
import { Ruling } from "./Ruling.js";
import { TickMark } from "./TickMark.js";

const SENTENCE_END = /(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])/;
const CONTEXT = 90;

/** The rest of a claim's sentence, or for one in a table, its row and its column.
 * @param {Claim} claim @param {Block[]} blocks */
function settingOf({ text, block, cell, start }, blocks) {
  const { cells, table } = blocks[block];
  const letters = [...cells[cell]];
  const earlier = [...letters.slice(0, start).join("").split(SENTENCE_END).slice(-1)[0]];
  const later = [...letters.slice(start + [...text].length).join("").split(SENTENCE_END)[0]];
  const before = earlier.length > CONTEXT ? `…${earlier.slice(-CONTEXT).join("").replace(/^\S* /, "")}` : earlier.join("");
  const after = later.length > CONTEXT ? `${later.slice(0, CONTEXT).join("").replace(/ \S*$/, "")}…` : later.join("");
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
