import { html } from "../html.js";

/** A row of buttons, one of which is pressed.
 * @param {{label: string, options: [string, string][], chosen: string, onChoose: (key: any) => void, look?: string}} props */
export const Switcher = ({ label, options, chosen, onChoose, look = "pills" }) => html`
  <div class=${look} role="group" aria-label=${label}>
    ${options.map(([key, name]) => html`
      <button key=${key} type="button" aria-pressed=${key === chosen} onClick=${() => onChoose(key)}>${name}</button>`)}
  </div>`;
