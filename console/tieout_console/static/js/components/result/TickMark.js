import { html } from "../../html.js";
import { TICKS } from "../../ticks.js";
import { t } from "../../words.js";

/** @param {{verdict: string}} props */
export function TickMark({ verdict }) {
  const [tone, mark, word] = TICKS[verdict];
  return html`<span class="tickmark ${tone}">${mark}<span>${` ${t(word)}`}</span></span>`;
}
