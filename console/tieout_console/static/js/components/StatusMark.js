import { describe } from "../format.js";
import { html } from "../html.js";

/** @param {{status: Status}} props */
export function StatusMark({ status }) {
  const [tone, mark, word] = describe(status);
  return html`<span class=${tone}><span aria-hidden="true">${mark} </span>${word}</span>`;
}
