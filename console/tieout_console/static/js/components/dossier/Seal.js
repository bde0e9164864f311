import { api } from "../../api.js";
import { grouped } from "../../format.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { copy, exportFile } from "../../shell.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";

/** @param {{run: string, overview: Overview}} props */
export function Seal({ run, overview: { result } }) {
  const going = result.status === "running";
  const checked = useReply(() => api.check(run).catch((/** @type {Error} */ error) => error), [going || result.head]);
  return html`
    <p role="status">
      ${checked instanceof Error
        ? html`<span class="alert">✕ ${checked.message}</span>`
        : checked
          ? html`<span class="verified">✓ ${t("Hashes, receipts and signature checked, through event {events}.", checked)}</span>`
          : t("Checking the chain…")}
    </p>
    <dl class="stacked">
      <dt>${t("Run")}</dt><dd class="hash">${run}</dd>
      <dt>${t("Events")}</dt><dd class="hash">${grouped(result.events)}</dd>
      <dt class="spread">${t("Chain head")}<button class="link" onClick=${() => copy(result.head)}>${t("Copy")}</button></dt>
      <dd class="hash">${result.head}</dd>
      ${checked && "key" in checked && html`<dt>${t("Signer's key")}</dt><dd class="hash">${checked.key}</dd>`}
    </dl>
    <p class="quiet">${t("The head stands for all that the run has done. Whoever has a copy of it can tell if this history is ever rewritten.")}</p>
    <div class="actions">
      <button onClick=${() => showDialog({ kind: "report", run })}>${t("Report…")}</button>
      <button onClick=${() => exportFile({ kind: "trace", run })}>${t("Export the trace…")}</button>
    </div>
    <p class="quiet">${t("A trace holds everything, arguments, outputs and local paths included.")}</p>`;
}
