import { html } from "../../html.js";
import { t } from "../../words.js";
import { TickMark } from "./TickMark.js";

/** A check's conclusion, which is also the legend of its marks. @param {{claims: Claim[]}} props */
export function Tally({ claims }) {
  const count = (/** @type {string} */ kind) => claims.filter(({ verdict }) => verdict === kind).length;
  const meanings = {
    ties: t("It agrees with the sources, to the precision written."),
    differs: t("The sources give another value."),
    unsupported: t("No source was found for it. It may still be right."),
  };
  return html`
    <h1>${t("{ties} of {count} numbers in the draft tie to the sources.", { ties: count("ties"), count: claims.length })}</h1>
    <ul class="tally">
      ${Object.entries(meanings).map(([verdict, meaning]) => html`
        <li><strong class="count">${count(verdict)}</strong> <${TickMark} verdict=${verdict} /><span class="sub">${meaning}</span></li>`)}
    </ul>`;
}
