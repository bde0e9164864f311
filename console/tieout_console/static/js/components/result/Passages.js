import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {Citation} citation */
export const Quotation = ({ before, quote, after }) => html`<blockquote>${before}<mark>${quote}</mark>${after}</blockquote>`;

/** @param {{citations: Citation[], onOpen?: (citation: Citation, number: number) => void}} props */
export const Passages = ({ citations, onOpen }) =>
  citations.length > 0 && html`
    <h2 class="label">${t("Passages cited")}</h2>
    <p class="quiet small">${t("The source's own words. Those that were quoted are underlined, within the rest of their sentence.")}</p>
    ${citations.map((citation, index) => {
      const place = `${citation.document} · ${t("p. {page}", citation)}`;
      return html`
        <figure class="passage" tabindex="-1">
          <figcaption class="spread small">
            <span class="grow">
              <strong class="mono">[${index + 1}]</strong>${" "}
              ${onOpen ? html`<button class="link" title=${t("Show it on its page")} onClick=${() => onOpen(citation, index + 1)}>${place}</button>` : place}
            </span>
            <span class="verified tight">✓ ${t("Found in the source")}</span>
          </figcaption>
          <${Quotation} ...${citation} />
        </figure>`;
    })}`;
