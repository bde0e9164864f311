import { runCommand } from "./actions/commands.js";
import { MODIFIER } from "./format.js";
import { showDialog, state, update } from "./store.js";
import { t } from "./words.js";

export const shortcuts = () => [
  ["Enter", t("Send, or go on with the defaults")],
  ["Shift+Enter", t("New line")],
  ["↑ ↓", t("Earlier requests, or move through the history")],
  ["/", t("Search the history; in the composer, list the commands")],
  ["F2", t("Rename the run that has the focus in the history")],
  [`${MODIFIER}+.`, t("Stop the run")],
  [`${MODIFIER}+,`, t("Open the settings")],
  ["Esc", t("Close a dialog")],
];

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    const action = state.dialog ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {KeyboardEvent} event */
function actionOf({ key, ctrlKey, metaKey, target }) {
  if (ctrlKey || metaKey) {
    if (key === ".") return () => runCommand(state.active, "/stop");
    if (key === ",") return () => showDialog({ kind: "settings" });
  } else if (key === "/" && !(/** @type {Element} */ (target).matches("input, textarea, select"))) {
    return searchHistory;
  }
}

function searchHistory() {
  const search = /** @type {HTMLElement} */ (document.getElementById("search"));
  if (search.offsetParent) return search.focus();
  update({ dossier: null }); // In a narrow window, the dossier has the sidebar's room.
  requestAnimationFrame(() => search.focus());
}
