import { html } from "../../html.js";
import { t } from "../../words.js";
import { Chart, seriesOf } from "./Chart.js";
import { Workings } from "./Workings.js";

/** @param {{figures: Figure[], titled?: boolean, onCell?: (cell: Cell) => void}} props */
export function Figures({ figures, titled, onCell }) {
  const cautions = new Set(figures.flatMap((figure) => figure.cautions));
  return html`
    ${[...cautions].map((caution) => html`<p class="caution"><strong class="pending">△ ${t("Caution.")}</strong> ${caution}</p>`)}
    ${titled && figures.length > 0 && html`<h2 class="label">${t("Verified figures")}</h2>`}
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
