import { grouped, meters } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { BudgetForm } from "./BudgetForm.js";

/** @param {{result: Result, live: boolean}} props */
export const Meters = ({ result: { run, status, spent, budget }, live }) => html`
  <h2 class="label">${t("Budget")}</h2>
  <div class="meters">
    ${meters().map(([meter, name]) => html`
      <label key=${meter}>
        <span class="sub">${name}</span>
        <span class="mono">${grouped(spent[meter])} <span class="quiet">/ ${grouped(budget[meter])}</span></span>
        <progress max=${Number(budget[meter]) || 1} value=${Number(spent[meter])} />
      </label>`)}
  </div>
  ${live && status !== "needs_budget" && html`
    <details>
      <summary>${t("Change the budget")}</summary>
      <${BudgetForm} run=${run} limits=${budget} action=${t("Set these limits")} />
    </details>`}`;
