import { html } from "../../html.js";

const HEIGHT = 96;
const MARGIN = 22; // Room for a line of text, above and below.

/** @typedef {{name: string, points: {period: string, figure: Figure}[]}} Series */

/** @param {Figure} figure */
const endOf = ({ inputs }) => inputs.map(({ period }) => period?.end ?? `${period?.year}`).sort().at(-1) ?? "";

/** Figures whose names differ only after the last comma, and whose units agree, in order of time.
 * @param {Figure[]} figures @returns {Series[]} */
export function seriesOf(figures) {
  /** @type {Map<string, Series>} */
  const found = new Map();
  for (const figure of figures.toSorted((a, b) => endOf(a).localeCompare(endOf(b)))) {
    const [, name, period] = figure.name.match(/^(.+), (.*\d{4}.*)$/) ?? [];
    const key = [name, figure.unit, figure.scale, figure.currency].join();
    if (name) found.set(key, { name, points: [...(found.get(key)?.points ?? []), { period, figure }] });
  }
  return [...found.values()].filter(({ points }) => points.length > 1);
}

/** Columns from zero, so that their heights are honest. @param {Series} props */
export function Chart({ name, points }) {
  const values = points.map(({ figure }) => Number(figure.value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (/** @type {number} */ value) => MARGIN + (HEIGHT * (high - value)) / (high - low || 1);
  const share = 100 / points.length;
  const label = `${name}: ${points.map(({ period, figure }) => `${period} ${figure.display}`).join(", ")}`;
  const digits = (/** @type {Figure} */ { display }) => display.match(/−?[\d,.]+%?/)?.[0] ?? "";
  const unit = points[0].figure.display.replace(digits(points[0].figure), "").replace(/\s+/g, " ").trim();
  return html`
    <figure class="chart">
      <figcaption>${name}${unit && `, ${unit}`}</figcaption>
      <svg role="img" aria-label=${label} width=${points.length * 120} height=${HEIGHT + 2 * MARGIN}>
        ${points.map(({ period, figure }, index) => {
          const [top, bottom] = [y(Math.max(0, values[index])), y(Math.min(0, values[index]))];
          const at = (/** @type {number} */ part) => `${share * (index + part)}%`;
          return html`
            <rect x=${at(0.32)} width="${share * 0.36}%" y=${top} height=${bottom - top} />
            <text class="mono" x=${at(0.5)} y=${top - 7}>${digits(figure)}</text>
            <text class="period" x=${at(0.5)} y=${HEIGHT + 2 * MARGIN - 4}>${period}</text>`;
        })}
        <line x2="100%" y1=${y(0)} y2=${y(0)} />
      </svg>
    </figure>`;
}
