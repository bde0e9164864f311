import { lacksKey, redrawDrafts } from "../../actions/delegating.js";
import { html } from "../../html.js";
import { showDialog, update } from "../../store.js";
import { t } from "../../words.js";
import { KeyField } from "../model/KeyField.js";
import { PriceForm } from "../model/PriceForm.js";
import { Pause } from "../run/Pause.js";

function onKey() {
  update({ notice: null });
  return redrawDrafts();
}

/** What the model needs before a task can start, asked for in place. @param {{offer: Offer}} props */
export function Lacks({ offer }) {
  const { server, needs_price, card: { route } } = offer;
  if (!route || !(needs_price || lacksKey(offer))) return null;
  return html`
    <${Pause} title=${lacksKey(offer) ? t("{host} needs an API key", route) : t("What does {model} cost?", route)}>
      ${lacksKey(offer)
        ? html`<${KeyField} server=${server} onChange=${onKey} />`
        : html`<p>${t("Tieout has no price for it, and needs one to hold it to a budget. Give 0 if it is free.")}</p><${PriceForm} />`}
      <p><button class="link" onClick=${() => showDialog({ kind: "settings", page: "models" })}>${t("Choose another model")}</button></p>
    <//>`;
}
