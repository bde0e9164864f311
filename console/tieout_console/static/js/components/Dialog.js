import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../html.js";
import { showDialog } from "../store.js";
import { t } from "../words.js";
import { Notice } from "./frame/Notice.js";
import { IconButton } from "./IconButton.js";

/** The browser's own modal dialog, which holds the focus and gives it back.
 * @param {{title: string, size?: "wide" | "fitted" | "narrow", children: unknown}} props */
export function Dialog({ title, size, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const close = () => showDialog(null);
  return html`
    <dialog ref=${ref} class=${size} aria-label=${title} onCancel=${close}>
      <div class="dialog-head"><h2 class="cut">${title}</h2><${IconButton} icon="close" label=${t("Close")} onClick=${close} /></div>
      ${children}
      <${Notice} />
    </dialog>`;
}
