import { api } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {{run: string, steps: Result["plan"], live: boolean}} props */
export function Plan({ run, steps, live }) {
  const looks = {
    open: ["quiet", "○", live ? t("To do") : t("Not reached")],
    active: ["pending", "◐", live ? t("In hand") : t("Left unfinished")],
    done: ["verified", "✓", t("Done")],
    skipped: ["quiet", "–", t("Skipped")],
    advanced: ["quiet", "»", t("Marked done")],
  };
  return steps.length > 0 && html`
    <h2 class="label">${t("Plan")}</h2>
    <ol class="plan" aria-label=${t("Plan")}>
      ${steps.map(({ title, status }, index) => {
        const [tone, mark, word] = looks[status];
        const close = (/** @type {"skipped" | "advanced"} */ act) => () => api.steer(run, { act, step: index + 1 });
        return html`
          <li key=${title}>
            <span class=${tone} aria-hidden="true">${mark}</span>
            <span class="grow">${t(title)} <span class="quiet small">· ${word}</span></span>
            ${live && ["open", "active"].includes(status) && html`
              <button class="link" onClick=${close("skipped")}>${t("Skip")}</button>
              <button class="link" onClick=${close("advanced")}>${t("Mark done")}</button>`}
          </li>`;
      })}
    </ol>`;
}
