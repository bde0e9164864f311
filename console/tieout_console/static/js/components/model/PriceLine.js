import { dollars } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {{route: Route}} props */
export function PriceLine({ route: { price } }) {
  if (!price) return t("Free, on this machine");
  const [input, output, read, written] = [price.input, price.output, price.cache_read, price.cache_written].map(dollars);
  return html`
    ${t("{input} in and {output} out, for a million tokens", { input, output })}
    <span class="sub">${t("Cache reads {read}, cache writes {written}", { read, written })} · ${t(price.source)}</span>`;
}
