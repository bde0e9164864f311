import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { ModelRound } from "./ModelRound.js";
import { RoundCard } from "./RoundCard.js";

/** The latest first, so that a live run needs no scrolling.
 * @param {{run: string, latest: RoundCard[], live: boolean}} props */
export function Rounds({ run, latest, live }) {
  const [fetched, setFetched] = useState(/** @type {RoundCard[]} */ ([]));
  const first = latest[0]?.number ?? 1;
  // A run may outrun what was fetched. Then that is dropped, rather than shown with a gap.
  const earlier = fetched.some(({ number }) => number === first - 1) ? fetched.filter(({ number }) => number < first) : [];
  const rounds = [...earlier, ...latest];
  const showEarlier = async () => setFetched([...(await api.rounds(run, rounds[0].number)), ...rounds]);
  return rounds.length > 0 && html`
    <h2 class="label">${t("Rounds")}</h2>
    <ol class="rounds" aria-label=${t("Rounds")}>
      ${rounds.toReversed().map((round) => html`<${round.tool === "model" ? ModelRound : RoundCard} key=${round.number} run=${run} round=${round} live=${live} />`)}
    </ol>
    ${rounds[0].number > 1 && html`<button class="link" onClick=${showEarlier}>${t("Show earlier rounds")}</button>`}`;
}
