import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { Sheet } from "./Sheet.js";

/** @param {{run: string, cell: Cell}} props */
export const SourceDialog = ({ run, cell }) => html`
  <${Dialog} title="${cell.document}, ${t("p. {page}", cell)}" size="wide">
    <p class="dialog-note">${cell.row || t("Total with no label")} · ${cell.column} · <strong class="mono">${cell.text}</strong></p>
    <div class="dialog-body light-table" tabindex="0">
      <${Sheet} run=${run} sha256=${cell.sha256} page=${cell.page} boxes=${[cell.box]} look=${cell.reason ? "mark aside" : "mark"}
        alt=${t("Page {page}, with a box around {text}", cell)} />
    </div>
  <//>`;
