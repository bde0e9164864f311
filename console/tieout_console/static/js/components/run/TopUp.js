import { meters } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { BudgetForm } from "./BudgetForm.js";
import { Pause } from "./Pause.js";

/** It suggests twice what the next call needs, so that the run does not stop again at once.
 * @param {{run: string, limit: Usage, needed: Usage, forModel: boolean}} props */
export function TopUp({ run, limit, needed, forModel }) {
  const short = meters().filter(([meter]) => Number(needed[meter]) > Number(limit[meter]));
  const raised = Object.fromEntries(short.map(([meter]) => [meter, Math.ceil(200 * Number(needed[meter])) / 100]));
  return html`
    <${Pause} title=${forModel ? t("The budget may not cover the model's next reply") : t("The budget has run out")}>
      <p>
        ${t("The next call would pass the limit on: {meters}.", { meters: short.map(([, name]) => name).join("; ") })}${" "}
        ${t("Nothing that has been paid for is done again.")}
      </p>
      ${forModel && html`<p class="quiet small">${t("Before the model is asked, the most that it could use is set aside. What it does not use comes back.")}</p>`}
      <${BudgetForm} run=${run} limits=${{ ...limit, ...raised }} action=${t("Add budget and continue")} primary />
    <//>`;
}
