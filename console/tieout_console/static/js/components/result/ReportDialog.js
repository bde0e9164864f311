import { useEffect } from "preact/hooks";
import { api } from "../../api.js";
import { useFocus, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { save } from "../../shell.js";
import { showDialog, state } from "../../store.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";

const DOWNLOAD_MS = 60_000; // A browser may still be fetching the file when the dialog closes.

/** @param {Error} error @returns {never} */
function giveUp(error) {
  showDialog(null);
  throw error;
}

/** The report is sealed once, so what is saved is the very file that is shown. @param {{run: string}} props */
export function ReportDialog({ run }) {
  const files = useReply(() => api.prepare({ kind: "report", run }).catch(giveUp), [run]);
  useEffect(() => () => files?.forEach(({ id }) => setTimeout(api.dropFile, DOWNLOAD_MS, id)), [files]);
  const ref = useFocus([files]);
  return html`
    <${Dialog} title=${t("Preview of the report")} size="wide">
      ${files
        ? html`<iframe title=${t("Preview of the report")} sandbox="allow-scripts" src="${api.exportUrl(files[0].id)}/preview" />`
        : html`<p class="dialog-body quiet" role="status">${t("Sealing the report…")}</p>`}
      <div class="dialog-foot">
        <p class="quiet small grow">${t("It is signed with your key, and holds excerpts of the sources.")}</p>
        ${files && !state.profile.native && html`<button onClick=${() => save(files.slice(1))}>${t("Download its envelope")}</button>`}
        <button ref=${ref} class="primary" disabled=${!files} onClick=${() => files && save(files)}>${t("Save…")}</button>
      </div>
    <//>`;
}
