import { html } from "../../html.js";
import { t } from "../../words.js";
import { CellTable } from "./CellTable.js";

/** @param {{value: string, ground: string}} constant */
const groundOf = (constant) =>
  ({
    one: t("{value} is the whole.", constant),
    percent: t("{value} makes a percentage.", constant),
    days_in_year: t("{value} is the days in a year.", constant),
    period_count: t("{value} is the count of periods or rows used.", constant),
    question: t("{value} is quoted from the question.", constant),
  })[constant.ground];

/** @param {{figure: Figure, chosen?: Cell, onCell?: (cell: Cell) => void}} props */
export const Workings = ({ figure, chosen, onCell }) => html`
  <div class="workings">
    <code class="formula">${figure.formula}</code>
    <p class="quiet small">
      ${[...figure.constants.map(groundOf), t("Rounded half-up, once. Decimal places: {places}.", figure)].join(" ")}
    </p>
    ${figure.bridges.map(({ kind, note, equation }) => html`
      <p class="small">${t("Bridge")} (${t(kind)}): ${note} <code>${equation}</code></p>`)}
    <${CellTable} cells=${figure.inputs} heading=${t("Input")} chosen=${chosen} onCell=${onCell} />
  </div>`;
