import { html } from "../../html.js";
import { showDialog, useStore } from "../../store.js";
import { t } from "../../words.js";

/** Even a server on this machine may pass a prompt on, so of a model it promises only to ask.
 * @param {Catalogue | null} catalogue @param {Settings} settings */
function wordsFor(catalogue, { model, tool_files }) {
  if (model === "builtin" && !tool_files.length) return t("The built-in analyst is in use: rules, not a language model. Nothing leaves this machine.");
  if (!catalogue) return "";
  if (!catalogue.model) return t("Steps are proposed by: {proposer}. Tools of your own may reach outside this machine.", { proposer: t(catalogue.proposer) });
  const where = catalogue.model.host
    ? t("{name} is in use, at {host}. Each task asks your consent before anything is sent there.", catalogue.model)
    : t("{name} is in use, through a server on this machine. Nothing is sent to a model elsewhere without your consent.", catalogue.model);
  return tool_files.length ? `${where} ${t("Tools of your own may reach outside this machine.")}` : where;
}

/** Who proposes the steps, and what may leave this machine. */
export function Whereabouts() {
  const catalogue = useStore((state) => state.catalogue);
  const settings = useStore((state) => state.profile.settings);
  return html`
    <p class="quiet small">
      ${wordsFor(catalogue, settings)}${" "}
      <button class="link" onClick=${() => showDialog({ kind: "settings", page: "models" })}>${catalogue?.model ? t("Change the model") : t("Use a model")}</button>
    </p>`;
}
