import { html } from "../../html.js";
import { shortcuts } from "../../shortcuts.js";

export const Shortcuts = () => html`<dl>${shortcuts().map(([keys, about]) => html`<dt><kbd>${keys}</kbd></dt><dd>${about}</dd>`)}</dl>`;
