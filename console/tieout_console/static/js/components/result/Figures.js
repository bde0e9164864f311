import { html } from "../../html.js";
import { t } from "../../words.js";
import { Ocr } from "./Ocr.js";
import { Workings } from "./Workings.js";

/** @param {{figures: Figure[], onCell?: (cell: Cell) => void}} props */
export const Figures = ({ figures, onCell }) => html`
  <div class="figures">
    ${figures.map((figure) => html`
      <details key=${figure.name}>
        <summary>
          <span class="grow">${figure.name}</span>
          <strong class="mono">${figure.display}</strong>
          <${Ocr} cells=${figure.inputs} />
          <span class="verified small tight">✓ ${t("Verified")}</span>
        </summary>
        <${Workings} figure=${figure} onCell=${onCell} />
      </details>`)}
  </div>`;
