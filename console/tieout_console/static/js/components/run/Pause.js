import { html } from "../../html.js";

/** A card for something that is not settled until a person acts. @param {{title: string, children: unknown}} props */
export const Pause = ({ title, children }) => html`
  <section class="card pause" aria-label=${title}>
    <h2><span class="pending" aria-hidden="true">△ </span>${title}</h2>
    ${children}
  </section>`;
