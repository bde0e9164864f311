import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../../api.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";

/** A source's page as a picture, scrolled to the first of its marks.
 * @param {{run: string, sha256: string, page: number, boxes: number[][], look: string, alt: string}} props */
export function Page({ run, sha256, page, boxes, look, alt }) {
  const size = useReply(() => api.pageSize(run, sha256, page), [sha256, page]);
  const sheet = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void sheet.current?.querySelector("span")?.scrollIntoView({ block: "center" }), [size, String(boxes)]);
  if (!size) return null;
  const place = (/** @type {number[]} */ [left, top, right, bottom]) => ({
    left: `${(100 * left) / size.width}%`,
    width: `${(100 * (right - left)) / size.width}%`,
    top: `${(100 * top) / size.height}%`,
    height: `${(100 * (bottom - top)) / size.height}%`,
  });
  return html`
    <div ref=${sheet} class="sheet">
      <img src=${api.pictureUrl(run, sha256, page)} width=${size.width} height=${size.height} alt=${alt} />
      ${boxes.map((box) => html`<span class=${look} style=${place(box)} />`)}
    </div>`;
}
