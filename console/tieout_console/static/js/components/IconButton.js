import { html } from "../html.js";
import { Icon } from "./Icon.js";

/** @param {{icon: string, label: string}} props */
export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" class="bare" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;
