import { html } from "../../html.js";
import { t } from "../../words.js";

/** Why a claim does not tie. The reason for any slip but a year's only says it again. @param {{claim: Claim}} props */
export function Ruling({ claim: { right, slip, reason } }) {
  const slips = {
    year: t("Likely slip: the wrong year."),
    scale: t("Likely slip: the wrong scale."),
    sign: t("Likely slip: the wrong sign or direction."),
    digits: t("Likely slip: swapped digits."),
  };
  return html`
    ${right && html`<p class="ruling">${t("The sources give")} <strong class="mono">${right}</strong> ${slip && slips[slip]}</p>`}
    ${reason && (!slip || slip === "year") && html`<p class="quiet small">${reason}</p>`}`;
}
