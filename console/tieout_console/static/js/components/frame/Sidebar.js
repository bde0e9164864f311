import { pickReport } from "../../actions/receiving.js";
import { openTab } from "../../actions/tabs.js";
import { html } from "../../html.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";
import { Icon } from "../Icon.js";
import { History } from "./History.js";

export const Sidebar = () => html`
  <nav class="sidebar" aria-label=${t("History")}>
    <p class="brand"><img src="/static/icon.svg" alt="" width="22" height="22" />Tieout</p>
    <button class="entry" onClick=${() => openTab()}><${Icon} name="plus" />${t("New task")}</button>
    <${History} />
    <button class="entry" onClick=${pickReport}><${Icon} name="shield" />${t("Verify a report…")}</button>
    <button class="entry" onClick=${() => showDialog({ kind: "settings" })}><${Icon} name="sliders" />${t("Settings")}</button>
  </nav>`;
