import { meters } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { BudgetForm } from "./BudgetForm.js";
import { Pause } from "./Pause.js";

/** It suggests twice what the next call needs, so that the run does not stop again at once.
 * @param {{run: string, limit: Usage, needed: Usage}} props */
export function TopUp({ run, limit, needed }) {
  const short = meters().filter(([meter]) => Number(needed[meter]) > Number(limit[meter]));
  const raised = Object.fromEntries(short.map(([meter]) => [meter, 2 * Number(needed[meter])]));
  return html`
    <${Pause} title=${t("The budget has run out")}>
      <p>
        ${t("The next call would pass the limit on: {meters}.", { meters: short.map(([, name]) => name).join("; ") })}${" "}
        ${t("Nothing that has been paid for is done again.")}
      </p>
      <${BudgetForm} run=${run} limits=${{ ...limit, ...raised }} action=${t("Add budget and continue")} primary />
    <//>`;
}
