import { html } from "../html.js";

const SHORT = 280;

/** A long text shows its first lines, and opens to the rest. @param {{text: string}} props */
export const Clamped = ({ text }) =>
  text.length > SHORT
    ? html`<details class="clamped"><summary class="prose">${text}</summary></details>`
    : html`<span class="prose">${text}</span>`;
