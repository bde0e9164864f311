import { api } from "../../api.js";
import { submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { BudgetFields } from "../BudgetFields.js";

/** @param {{run: string, limits: Usage, action: string, primary?: boolean}} props */
export const BudgetForm = ({ run, limits, action, primary }) => html`
  <form key=${JSON.stringify(limits)} onSubmit=${submitted((limits) => api.steer(run, { act: "budget", limits }))}>
    <${BudgetFields} limits=${limits} />
    <div class="actions"><button class=${primary && "primary"}>${action}</button></div>
  </form>`;
