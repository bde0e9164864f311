import { useEffect, useState } from "preact/hooks";
import { takeClarification } from "../../actions/delegating.js";
import { api } from "../../api.js";
import { spending } from "../../format.js";
import { html } from "../../html.js";
import { useStore } from "../../store.js";
import { t } from "../../words.js";

/** The model's reading of a request. One on this machine is asked at once, and any other only by a click that names its host.
 * Leaving the step hangs up, which stops it.
 * @param {{tab: Tab, draft: Draft, route: Route}} props */
export function ModelReading({ tab, draft: { order, offer }, route }) {
  const [wanted, setWanted] = useState(!route.host);
  const [failure, setFailure] = useState(/** @type {{problem: string | null, spent?: Usage} | null} */ (null));
  const settingUp = useStore((state) => state.dialog?.kind === "settings");
  const asking = wanted && !order.clarification && !failure && !(settingUp && !route.host);

  useEffect(() => {
    if (!asking) return;
    const line = new AbortController();
    api.clarify({ ...order, send_to: route.host ?? undefined }, line.signal)
      .then(async (reply) => (reply.problem === null ? takeClarification(tab.id, order, reply.run) : setFailure(reply)))
      .catch((error) => line.signal.aborted || setFailure({ problem: error.message }));
    return () => line.abort();
  }, [asking]);

  if (offer.clarifying_spent) {
    return html`<p class="quiet small">${t("As {model} reads it, from your request and the files' names.", route)} ${spending(offer.clarifying_spent)}</p>`;
  }
  if (failure) {
    return html`
      <p class="caution" role="status">
        <strong class="pending">△ ${t("The model gave no reading of your request. You can go on without one.")}</strong>
        <span class="sub">${failure.problem} ${failure.spent && Number(failure.spent.tokens) > 0 && spending(failure.spent)}</span>
        <button type="button" class="link" data-heir=".active .draft .primary" onClick=${() => setFailure(null)}>${route.host ? t("Ask {host} again", route) : t("Ask again")}</button>
      </p>`;
  }
  if (wanted) {
    return html`<p class="card unsettled quiet" role="status"><span class="pending" aria-hidden="true">◐ </span>${t("{model} is reading your request. You need not wait for it.", route)}</p>`;
  }
  return html`
    <div class="card spread offer" data-heir=".active .draft .primary">
      <span class="quiet small">${t("The model can say what it makes of your request, and suggest a focus. That sends the request and the files' names, and nothing that is in the files.")}</span>
      <button type="button" onClick=${() => setWanted(true)}>${t("Ask {host}", route)}</button>
    </div>`;
}
