import { clock, day } from "../../format.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

const OWN = "this home"; // What the ledger calls its own keys.

/** @param {{replay: Replayed, altered: boolean}} props */
export function Verdict({ replay: { verification, recheck }, altered }) {
  const { verdict, signers: [signer], problems } = verification;
  if (altered) {
    return html`
      <section class="card verdict altered" role="alert">
        <strong>✕ ${t("Altered. Do not rely on this report.")}</strong>
        <p>${recheck.verdict === "altered" ? recheck.problem : problems.join(" ")}</p>
      </section>`;
  }
  const trusted = verdict === "trusted";
  const faults = problems.slice(trusted ? 0 : 1); // The first says only that the signer is unknown.
  return html`
    <section class=${trusted && !faults.length ? "card verdict" : "card verdict pause"} aria-label=${t("Verdict")}>
      ${trusted
        ? html`<strong class="verified">✓ ${signer.name === OWN ? t("Intact, and signed with your own key") : t("Intact, and signed by {name}", signer)}</strong>`
        : html`
          <strong class="pending">△ ${t("Intact, but the signer is unknown")}</strong>
          <p>${t("Anyone can make a key. Ask the sender for theirs, and add it in the settings, under Keys and signers.")}</p>`}
      ${faults.map((fault) => html`<p class="alert">✕ ${fault}</p>`)}
      <dl>
        <dt>${t("Signer's key")}</dt><dd class="hash">${signer.keyid}</dd>
        <dt>${t("Issued")}</dt><dd>${day(signer.issued)} ${clock(signer.issued)}</dd>
        ${recheck.verdict === "intact" && html`<dt>${t("Chain head")}</dt><dd class="hash">${recheck.head}</dd>`}
      </dl>
      <p class="quiet small">
        ${recheck.verdict === "intact"
          ? t("This window recomputed all {events} events and the seal, apart from Tieout's own check.", recheck)
          : t("Tieout checked the file. This browser cannot check Ed25519 as well.")}${" "}
        ${t("The sums were redone; the source files were not read again.")}
      </p>
    </section>`;
}
