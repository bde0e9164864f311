import { api } from "../../api.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { Quotation } from "./Passages.js";
import { Sheet } from "./Sheet.js";

/** @param {{run: string, citation: Citation, number: number, pictured: boolean}} props */
export function PassageDialog({ run, citation, number, pictured }) {
  const { document, sha256, page } = citation;
  const boxes = useReply(async () => (pictured ? api.passageBoxes(run, number) : []), [citation]) ?? [];
  const text = useReply(async () => (pictured ? null : api.lines(run, sha256, page)), [citation]);
  return html`
    <${Dialog} title="${document}, ${t("p. {page}", citation)}" size="wide">
      <div class="dialog-note"><${Quotation} ...${citation} /></div>
      <div class="dialog-body light-table" tabindex="0">
        ${pictured
          ? html`<${Sheet} run=${run} sha256=${sha256} page=${page} boxes=${boxes} look="mark words" alt=${t("Page {page}, where the passage is", citation)} />`
          : text && html`<p class="hash prose">${text.lines.join("\n")}</p>`}
      </div>
    <//>`;
}
