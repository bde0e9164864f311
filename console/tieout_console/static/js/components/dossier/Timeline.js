import { clockWithSeconds } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** Split a list wherever the key changes. @template T @param {T[]} items @param {(item: T) => unknown} keyOf */
function stretches(items, keyOf) {
  /** @type {T[][]} */
  const found = [];
  items.forEach((item, index) => (index && keyOf(items[index - 1]) === keyOf(item) ? found.at(-1)?.push(item) : found.push([item])));
  return found;
}

/** Events by round. `altered` is the first that does not check; those after it prove nothing.
 * @param {{moments: Moment[], fold?: boolean, altered?: number}} props */
export function Timeline({ moments, fold, altered = Infinity }) {
  /** @param {Moment} moment */
  const line = ({ seq, type, time, hash, weight, text }) => html`
    <div key=${seq} class=${seq === altered ? "moment altered" : seq > altered ? "moment unsettled" : "moment"}>
      <p class="spread hash" title=${hash}><span>${seq} ${type}</span><time datetime=${time}>${clockWithSeconds(time)}</time></p>
      ${seq === altered && html`<p><strong>✕ ${t("This event has been altered.")}</strong></p>`}
      ${text === null
        ? seq !== altered && html`<p class="quiet">${t("withheld")}</p>`
        : html`<p class=${weight === "human" && "judgement"}>${text}</p>`}
    </div>`;

  /** @param {Moment[]} alike */
  const stretch = (alike) =>
    fold && alike[0].weight === "mechanical"
      ? html`<details key=${alike[0].seq}><summary>${t("Mechanical: {count}", { count: alike.length })}</summary>${alike.map(line)}</details>`
      : alike.map(line);

  return html`
    <div class="timeline">
      ${stretches(moments, ({ round }) => round).map((events) => html`
        <div key=${events[0].round}>
          <h2 class="label">${events[0].round ? t("Round {round}", events[0]) : t("The start")}</h2>
          ${stretches(events, ({ weight }) => weight === "mechanical").map(stretch)}
        </div>`)}
    </div>`;
}
