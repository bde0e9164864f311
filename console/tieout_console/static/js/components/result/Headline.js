import { hasEnded } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { StatusMark } from "../StatusMark.js";

const LONG = 120;

/** @param {{status: Status | null, headline: [string, string], children?: unknown}} props */
export function Headline({ status, headline: [lead, rest], children }) {
  const silent = status && hasEnded(status) ? t("The task ran to its end.") : t("The run has not finished");
  return html`
    <div class="spread">
      <p class="label status" role="status">${status && html`<${StatusMark} status=${status} />`}</p>
      ${children}
    </div>
    <h1 class=${lead.length > LONG ? "prose long" : "prose"}>${t(lead) || silent}</h1>
    ${rest && html`<p class="prose rest">${rest}</p>`}`;
}
