import { useEffect } from "preact/hooks";
import { html } from "../../html.js";
import { update, useStore } from "../../store.js";
import { t } from "../../words.js";
import { IconButton } from "../IconButton.js";

const SHOWN_MS = 6000;

/** News goes by itself. A problem stays until it is dismissed. */
export function Notice() {
  const notice = useStore((state) => state.notice);
  const dismiss = () => update({ notice: null });
  useEffect(() => {
    const timer = notice && !notice.alert ? setTimeout(dismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return html`
    <div class="notices" aria-live="polite">
      ${notice && html`
        <div class="notice" role=${notice.alert ? "alert" : "status"}>
          ${notice.alert && html`<span class="alert" aria-hidden="true">✕</span>`}
          <p class="prose">${notice.text}</p>
          <${IconButton} icon="close" label=${t("Dismiss")} onClick=${dismiss} />
        </div>`}
    </div>`;
}
