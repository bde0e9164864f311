import { api } from "../../api.js";
import { submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { CallDetails } from "./CallDetails.js";
import { Pause } from "./Pause.js";

/** @param {{run: string, call: WaitingCall}} props */
export function Reconcile({ run, call }) {
  const happened = submitted(({ result }) => api.reconcile(run, { call: call.id, happened: true, result: result || undefined }));
  return html`
    <${Pause} title=${t("Did this call to {tool} happen?", call)}>
      <p>${t("It was sent, but no receipt came back. Tieout will not send it again until you have found out. Your word enters the chain.")}</p>
      <${CallDetails} run=${run} call=${call} />
      <form onSubmit=${happened}>
        <label class="field">${t("If it happened, what it returned (JSON, optional)")}<input name="result" autocomplete="off" /></label>
        <div class="actions">
          <button>${t("It happened")}</button>
          <button type="button" onClick=${() => api.reconcile(run, { call: call.id, happened: false })}>${t("It did not happen")}</button>
        </div>
      </form>
      <p class="quiet small">${t("If it did not happen, it is refunded, and a run that goes on sends it anew.")}</p>
    <//>`;
}
