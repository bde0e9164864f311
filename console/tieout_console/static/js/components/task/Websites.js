import { propose } from "../../actions/delegating.js";
import { changed } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** The hosts that a task's browser may reach, and the passwords that it may use there.
 * @param {{tab: Tab, draft: Draft}} props */
export function Websites({ tab, draft }) {
  const { hosts, secrets } = draft.offer.card.reach;
  const allow = changed((input) => propose(tab.id, { allow: input.value.split(/[\s,;]+/).filter(Boolean) }, "confirm"));
  return html`
    ${hosts.length ? html`<code>${hosts.join(", ")}</code>` : t("None, so it has no browser")}
    ${Object.entries(secrets).map(([name, origin]) => html`<span class="sub">${t("The password “{name}”, for {origin} only", { name, origin })}</span>`)}
    <label class="field">
      ${t("Hosts to allow, such as example.com")}
      <input autocomplete="off" spellcheck="false" defaultValue=${draft.order.allow?.join(", ")} onChange=${allow} />
    </label>`;
}
