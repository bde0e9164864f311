import { html } from "../../html.js";
import { t } from "../../words.js";

/** Why a claim does not tie. @param {{claim: Claim}} props */
export function Ruling({ claim: { right, slip, reason } }) {
  const slips = {
    year: t("Likely slip: the wrong year."),
    scale: t("Likely slip: the wrong scale."),
    sign: t("Likely slip: the wrong sign or direction."),
    digits: t("Likely slip: swapped digits."),
  };
  return html`
    ${right && html`<p class="ruling">${t("The sources give")} <strong class="mono">${right}</strong> ${slip && slips[slip]}</p>`}
    ${reason && html`<p class="quiet small">${reason}</p>`}`;
}
