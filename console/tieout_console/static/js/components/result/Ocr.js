import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {{cells?: Cell[]}} props */
export const Ocr = ({ cells }) =>
  cells?.some(({ ocr }) => ocr) && html`${" "}<abbr class="ocr" title=${t("Read by OCR from a picture of the page")}>OCR</abbr>`;
