import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { day, spending } from "../../format.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { useStore } from "../../store.js";
import { t } from "../../words.js";

/** What a model made of requests that were then changed, dropped or started without it. No run's deletion would erase these. */
export function UnusedReadings() {
  const tabs = useStore((state) => state.tabs);
  const [erasures, setErasures] = useState(0);
  const found = useReply(api.unusedClarifications, [erasures]) ?? [];
  const unused = found.filter(({ run }) => !tabs.some(({ draft }) => draft?.order.clarification === run));

  async function eraseAll() {
    try {
      for (const { run } of unused) await api.erase(run);
    } finally {
      setErasures((count) => count + 1);
    }
  }

  return unused.length > 0 && html`
    <details class="unused">
      <summary>${t("Unused readings of your requests")} (${unused.length})</summary>
      <p class="spread">
        <span class="sub">${t("A model was asked about these, and its reading went on no task's card. Each is kept until you delete it.")}</span>
        <button class="danger" onClick=${eraseAll}>${t("Delete these for good")}</button>
      </p>
      <ul class="listing">
        ${unused.map(({ run, task, started, spent }) => html`
          <li key=${run}>
            <p class="cut" title=${task}>${task.split("\n")[0]}</p>
            <span class="sub">${day(started)}${spent && ` · ${spending(spent)}`}</span>
          </li>`)}
      </ul>
    </details>`;
}
