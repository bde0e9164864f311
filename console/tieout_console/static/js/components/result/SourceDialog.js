import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../../api.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";

/** @param {{run: string, cell: Cell}} props */
export function SourceDialog({ run, cell }) {
  const size = useReply(() => api.pageSize(run, cell.sha256, cell.page), [cell]);
  const mark = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void mark.current?.scrollIntoView({ block: "center" }), [size]);
  const [left, top, right, bottom] = cell.box;
  const place = size && {
    left: `${(100 * left) / size.width}%`,
    width: `${(100 * (right - left)) / size.width}%`,
    top: `${(100 * top) / size.height}%`,
    height: `${(100 * (bottom - top)) / size.height}%`,
  };
  return html`
    <${Dialog} title="${cell.document}, ${t("p. {page}", cell)}" size="wide">
      <p class="dialog-note">${cell.row || t("Total with no label")} · ${cell.column} · <strong class="mono">${cell.text}</strong></p>
      <div class="dialog-body light-table" tabindex="0">
        ${size && html`
          <div class="sheet">
            <img src=${api.pictureUrl(run, cell.sha256, cell.page)} width=${size.width} height=${size.height}
              alt=${t("Page {page}, with a box around {text}", cell)} />
            <span ref=${mark} class=${cell.reason ? "mark aside" : "mark"} style=${place} />
          </div>`}
      </div>
    <//>`;
}
