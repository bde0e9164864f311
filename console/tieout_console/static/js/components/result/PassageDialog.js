import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../../api.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { Quotation } from "./Passages.js";
import { Sheet } from "./Sheet.js";

/** A page that has no picture, scrolled to the quotation. Its lines may break between any two words.
 * @param {{text: string, quote: string}} props */
function PageText({ text, quote }) {
  const mark = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void mark.current?.scrollIntoView({ block: "center" }), []);
  const found = new RegExp(quote.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")).exec(text);
  if (!found) return html`<p class="hash prose">${text}</p>`;
  return html`<p class="hash prose">${text.slice(0, found.index)}<mark ref=${mark}>${found[0]}</mark>${text.slice(found.index + found[0].length)}</p>`;
}

/** @param {{run: string, citation: Citation, number: number, pictured: boolean, url?: string | null}} props */
export function PassageDialog({ run, citation, number, pictured, url }) {
  const { document, sha256, page } = citation;
  const boxes = useReply(async () => (pictured ? api.passageBoxes(run, number) : []), [citation]) ?? [];
  const text = useReply(async () => (pictured ? null : api.lines(run, sha256, page)), [citation]);
  return html`
    <${Dialog} title="${document}, ${t("p. {page}", citation)}" size="wide">
      <div class="dialog-note"><${Quotation} ...${citation} />${url && html`<span class="sub cut" title=${url}>${t("Fetched from {url}", { url })}</span>`}</div>
      <div class="dialog-body light-table" tabindex="0">
        ${pictured
          ? html`<${Sheet} run=${run} sha256=${sha256} page=${page} boxes=${boxes} look="mark words" alt=${t("Page {page}, where the passage is", citation)} />`
          : text && html`<${PageText} text=${text.lines.join("\n")} quote=${citation.quote} />`}
      </div>
    <//>`;
}
