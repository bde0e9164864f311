import { useState } from "preact/hooks";
import { html } from "../../html.js";
import { useStore } from "../../store.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { Switcher } from "../Switcher.js";
import { BrowserSettings } from "./BrowserSettings.js";
import { DataFolder } from "./DataFolder.js";
import { General } from "./General.js";
import { Keys } from "./Keys.js";
import { ModelsAndTools } from "./ModelsAndTools.js";
import { Shortcuts } from "./Shortcuts.js";
import { TaskDefaults } from "./TaskDefaults.js";

export function SettingsDialog() {
  const profile = useStore((state) => state.profile);
  const [chosen, choose] = useState(0);
  const pages = [
    [t("General"), General],
    [t("Task defaults"), TaskDefaults],
    [t("Models and tools"), ModelsAndTools],
    [t("Browser"), BrowserSettings],
    [t("Keys and signers"), Keys],
    [t("Shortcuts"), Shortcuts],
    [t("Data folder"), DataFolder],
  ];
  return html`
    <${Dialog} title=${t("Settings")}>
      <div class="settings">
        <${Switcher} look="menu" label=${t("Pages of the settings")} options=${pages.map(([name], index) => [index, name])}
          chosen=${chosen} onChoose=${choose} />
        <div class="dialog-body" key=${chosen}><${pages[chosen][1]} ...${profile} /></div>
      </div>
    <//>`;
}
