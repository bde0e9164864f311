import { api } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {{run: string, hosts: string[]}} props */
export const BlockedHosts = ({ run, hosts }) =>
  hosts.length > 0 && html`
    <h2 class="label">${t("Hosts that the browser was kept from")}</h2>
    <ul class="listing">
      ${hosts.map((host) => html`
        <li key=${host} class="spread">
          <code>${host}</code>
          <button onClick=${() => api.steer(run, { act: "host", host })}>${t("Allow this host")}</button>
        </li>`)}
    </ul>`;
