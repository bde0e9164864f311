import { dollars, grouped } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { PriceLine } from "./PriceLine.js";

/** What a consent covers. @param {{route: Route, files: Source[], hosts: string[], budget: Usage}} props */
export const Disclosure = ({ route, files, hosts, budget }) => html`
  <dl class="terms">
    <dt>${t("Who gets it")}</dt><dd>${t("{model} at {host}, for one hour", route)}</dd>
    <dt>${t("What is sent")}</dt>
    <dd>
      <ul class="plain">
        <li>${t("The task, your messages and the tools' results")}</li>
        ${files.length > 0 && html`<li>${t("Text from {files}", { files: files.map(({ name }) => name).join(", ") })}</li>`}
        ${hosts.length > 0 && html`<li>${t("Pages from {hosts}", { hosts: hosts.join(", ") })}</li>`}
      </ul>
    </dd>
    <dt>${t("Price")}</dt><dd><${PriceLine} route=${route} /></dd>
    <dt>${t("At most")}</dt><dd>${t("{cost} and {tokens} tokens", { cost: dollars(budget.cost), tokens: grouped(budget.tokens) })}</dd>
  </dl>`;
