import { useEffect, useState } from "preact/hooks";
import { changed } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Timeline } from "../dossier/Timeline.js";

const STEP_MS = 350;
const SHOWN = 12;

/** A run's events up to a point, which can be played or dragged. It opens at an altered event, or else at the end.
 * @param {{moments: Moment[], altered?: number}} props */
export function Player({ moments, altered }) {
  const total = moments.length;
  const [at, setAt] = useState(Math.min(total, altered === undefined ? total : altered + 2));
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    const timer = playing ? setTimeout(() => (at < total ? setAt(at + 1) : setPlaying(false)), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [playing, at]);

  function toggle() {
    if (!playing && at === total) setAt(1);
    setPlaying(!playing);
  }

  return html`
    <h2 class="label">${t("Replay")}</h2>
    <div class="player">
      <button onClick=${toggle}>${playing ? t("Pause") : t("Play")}</button>
      <input type="range" aria-label=${t("Event")} min="1" max=${total} value=${at} onInput=${changed((input) => setAt(input.valueAsNumber))} />
      <span class="mono quiet">${at} / ${total}</span>
    </div>
    <${Timeline} moments=${moments.slice(Math.max(0, at - SHOWN), at).reverse()} altered=${altered} />`;
}
