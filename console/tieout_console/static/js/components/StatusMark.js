import { describe } from "../format.js";
import { html } from "../html.js";

/** @param {{status: Status, ruled?: boolean}} props */
export function StatusMark({ status, ruled }) {
  const [tone, mark, word] = describe(status, ruled);
  return html`<span class=${tone}><span aria-hidden="true">${mark} </span>${word}</span>`;
}
