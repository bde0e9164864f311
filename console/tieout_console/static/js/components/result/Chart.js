import { numberAndMeasure } from "../../format.js";
import { html } from "../../html.js";

const HEIGHT = 68;
const MARGIN = 22; // Room for a line of text, above and below.
const ROOM = 30; // Characters across a chart. If their words need more, only the first and last columns have any.

const NAMINGS = [/^(?<name>.+), (?<period>.*\d{4}.*)$/, /^(?<period>\d{4}年[末度]?)(?<name>[^至\d].*)$/];

/** @typedef {{name: string, points: {period: string, figure?: Figure}[]}} Series */

/** @param {Figure} figure */
const endOf = ({ inputs }) => inputs.map(({ period }) => period?.end ?? `${period?.year}`).sort().at(-1) ?? "";

/** Whom a figure is about. A file that names nobody stands for itself. @param {Figure} figure */
const subjectOf = ({ inputs }) => [...new Set(inputs.map(({ entity, sha256 }) => entity?.toLowerCase() ?? sha256))].sort();

/** One company's figures whose names differ only in their period, and whose units agree, in order of time.
 * @param {Figure[]} figures @returns {Series[]} */
export function seriesOf(figures) {
  /** @type {Map<string, Series>} */
  const found = new Map();
  for (const figure of figures.toSorted((a, b) => endOf(a).localeCompare(endOf(b)))) {
    const { name, period } = NAMINGS.map((naming) => figure.name.match(naming)).find(Boolean)?.groups ?? {};
    const key = JSON.stringify([name, subjectOf(figure), figure.unit, figure.scale, figure.currency]);
    if (name) found.set(key, { name, points: [...(found.get(key)?.points ?? []), { period, figure }] });
  }
  return [...found.values()];
}

/** Those that have two figures or more, of one unit. @param {{series: Series[]}} props */
export function Charts({ series }) {
  const drawn = series.filter(({ points }) => {
    const units = points.flatMap(({ figure }) => figure?.unit ?? []);
    return units.length > 1 && new Set(units).size === 1;
  });
  return drawn.length > 0 && html`<div class="charts">${drawn.map((each) => html`<${Chart} ...${each} />`)}</div>`;
}

/** Columns from zero, so that their heights are honest. @param {Series} props */
function Chart({ name, points }) {
  const bars = points.flatMap(({ period, figure }, place) => (figure ? [{ period, figure, place, value: Number(figure.value) }] : []));
  const values = bars.map(({ value }) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (/** @type {number} */ value) => MARGIN + (HEIGHT * (high - value)) / (high - low || 1);
  const share = 100 / points.length;
  const roomy = bars.every(({ period, figure }) => Math.max(period.length, numberAndMeasure(figure)[0].length) * points.length <= ROOM);
  const label = `${name}: ${bars.map(({ period, figure }) => `${period} ${figure.display}`).join(", ")}`;
  return html`
    <figure class="chart">
      <figcaption>${name} <span>${numberAndMeasure(bars[0].figure)[1]}</span></figcaption>
      <svg role="img" aria-label=${label} width="100%" height=${HEIGHT + 2 * MARGIN}>
        ${bars.map(({ period, figure, place, value }, index) => {
          const [top, bottom] = [y(Math.max(0, value)), y(Math.min(0, value))];
          const at = (/** @type {number} */ part) => `${share * (place + part)}%`;
          const last = index === bars.length - 1;
          return html`
            <rect class=${last ? "" : "earlier"} x=${at(0.28)} width="${share * 0.44}%" y=${top} height=${bottom - top} />
            ${(roomy || !index || last) && html`
              <text class="mono" x=${at(0.5)} y=${top - 6}>${numberAndMeasure(figure)[0]}</text>
              <text class="period" x=${at(0.5)} y=${HEIGHT + 2 * MARGIN - 4}>${period}</text>`}`;
        })}
        <line x2="100%" y1=${y(0)} y2=${y(0)} />
      </svg>
    </figure>`;
}
