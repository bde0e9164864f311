import { api } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Pause } from "./Pause.js";

/** @param {{run: string, call: WaitingCall, stopped: boolean, priced: boolean}} props */
export function LostReply({ run, call, stopped, priced }) {
  const settle = (/** @type {boolean} */ happened) => () => api.reconcile(run, { call: call.id, happened });
  return html`
    <${Pause} title=${t("The model's reply was lost")}>
      <p>
        ${priced
          ? t("The request was sent, and its whole reply never came. It may have been billed, so Tieout does not ask again by itself.")
          : t("The request was sent, and its whole reply never came. This model is free, so only the budget's tokens are at stake.")}
      </p>
      <div class="actions">
        <button class="primary" onClick=${settle(true)}>${stopped ? t("Count it as spent") : t("Count it as spent and ask again")}</button>
        <button class="link" onClick=${settle(false)}>${priced ? t("It was not billed") : t("Do not count it")}</button>
      </div>
      <p class="quiet small">${t("Counting it takes its worst case from the budget; otherwise that is refunded. Your word enters the chain.")}</p>
    <//>`;
}
