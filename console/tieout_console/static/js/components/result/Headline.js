import { hasEnded } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { StatusMark } from "../StatusMark.js";
import { Marked } from "./Marked.js";
import { Tally } from "./Tally.js";

const LONG = 120;

/** A model's words are set apart, and get none of the weight of a checked conclusion.
 * @param {{status: Status | null, headline: [string, string], interpreted: boolean, citations: number, claims: Claim[], children?: unknown}} props */
export function Headline({ status, headline: [lead, rest], interpreted, citations, claims, children }) {
  const marked = (/** @type {string} */ text) => html`<${Marked} text=${text} citations=${citations} />`;
  const silent = status && hasEnded(status) ? t("The task ran to its end.") : t("The run has not finished");
  const ruled = claims.length > 0 && (status === "succeeded" || status === "failed");
  const plain = ruled
    ? html`<${Tally} claims=${claims} />`
    : html`
      <h1 class=${lead.length > LONG ? "prose long" : "prose"}>${marked(t(lead) || silent)}</h1>
      ${rest && html`<p class="prose rest">${marked(rest)}</p>`}`;
  return html`
    <div class="spread">
      <p class="label status" role="status">${status && html`<${StatusMark} status=${status} ruled=${ruled} />`}</p>
      ${children}
    </div>
    ${interpreted
      ? html`
        <div class="card interpretation">
          <h1 class="label pending">△ ${t("A model's interpretation")}</h1>
          <p class="prose">${marked(lead + rest)}</p>
          <p class="sub">${t("A model wrote these words. Their numbers and quotations were checked. Nothing checks that a passage or figure supports the claim beside it.")}</p>
        </div>`
      : plain}`;
}
