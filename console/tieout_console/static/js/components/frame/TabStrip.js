import { useEffect, useRef } from "preact/hooks";
import { closeTab, tabOf, titleOf } from "../../actions/tabs.js";
import { describe } from "../../format.js";
import { html } from "../../html.js";
import { update, useStore } from "../../store.js";
import { t } from "../../words.js";
import { Icon } from "../Icon.js";
import { IconButton } from "../IconButton.js";

/** @param {{tabs: Tab[], active: number}} props */
export function TabStrip({ tabs, active }) {
  const listings = useStore((state) => state.listings);
  const dossier = useStore((state) => state.dossier);
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void ref.current?.querySelector(".active")?.scrollIntoView({ inline: "nearest" }), [active]);
  return html`
    <div class="tab-strip">
      <ul ref=${ref} aria-label=${t("Tabs")}>
        ${tabs.map((tab) => {
          const title = titleOf(tab, listings);
          const { status, ruled } = listings.find(({ run }) => run === tab.run) ?? {};
          const [tone, mark, word] = status ? describe(status, ruled) : [];
          return html`
            <li key=${tab.id} class=${tab.id === active ? "active" : ""}>
              <button class="cut" title=${title} aria-current=${tab.id === active} onClick=${() => update({ active: tab.id })}>
                ${status && html`<span class=${tone} role="img" aria-label=${word}>${mark} </span>`}${title}
              </button>
              <${IconButton} icon="close" label=${t("Close the tab")} onClick=${() => closeTab(tab.id)} />
            </li>`;
        })}
      </ul>
      ${tabOf(active)?.run && html`
        <button class="entry" aria-expanded=${Boolean(dossier)} onClick=${() => update({ dossier: dossier ? null : "events" })}>
          <${Icon} name="panel" />${t("Dossier")}
        </button>`}
    </div>`;
}
