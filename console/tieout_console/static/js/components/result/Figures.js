import { html } from "../../html.js";
import { t } from "../../words.js";
import { Chart, seriesOf } from "./Chart.js";
import { Workings } from "./Workings.js";

/** @param {{figures: Figure[], onCell?: (cell: Cell) => void}} props */
export function Figures({ figures, onCell }) {
  const cautions = new Set(figures.flatMap((figure) => figure.cautions));
  return html`
    ${[...cautions].map((caution) => html`<p class="caution"><strong class="pending">△ ${t("Caution.")}</strong> ${caution}</p>`)}
    <div class="figures">
      ${figures.map((figure) => html`
        <details key=${figure.name}>
          <summary>
            <span class="grow">${figure.name}</span>
            <strong class="mono">${figure.display}</strong>
            <span class="verified small tight">✓ ${t("Verified")}</span>
          </summary>
          <${Workings} figure=${figure} onCell=${onCell} />
        </details>`)}
    </div>
    ${seriesOf(figures).map((series) => html`<${Chart} key=${series.name} ...${series} />`)}`;
}
