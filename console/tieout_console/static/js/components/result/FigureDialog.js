import { useState } from "preact/hooks";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { CellSource } from "./CellSource.js";
import { Ruling } from "./Ruling.js";
import { TickMark } from "./TickMark.js";
import { Workings } from "./Workings.js";

/** A figure's workings over the source of one of its inputs, with the claim that was held against it.
 * @param {{run?: string, figure: Figure | null, claim?: Claim}} props */
export function FigureDialog({ run, figure, claim }) {
  const [cell, setCell] = useState(figure?.inputs[0]);
  return html`
    <${Dialog} title=${figure?.name ?? claim?.text} size=${figure && run ? "wide" : figure ? "fitted" : "narrow"}>
      <div class=${figure && run ? "dialog-note derivation" : "dialog-body"} tabindex="0">
        ${claim && html`
          <p>${t("The draft says")} <strong>${claim.text}</strong> <${TickMark} verdict=${claim.verdict} /></p>
          <${Ruling} claim=${claim} />`}
        ${figure && html`
          <p><strong class="mono amount">${figure.display}</strong> <span class="verified small">✓ ${t("Verified")}</span></p>
          <${Workings} figure=${figure} chosen=${run && cell} onCell=${run && setCell} />`}
      </div>
      ${run && cell && html`<${CellSource} run=${run} cell=${cell} />`}
    <//>`;
}
