import { changeSettings } from "../../actions/settings.js";
import { changed, submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { useStore } from "../../store.js";
import { t } from "../../words.js";

/** @param {Profile} props */
export function ModelsAndTools({ settings: { model, tool_files, denied } }) {
  const catalogue = useStore((state) => state.catalogue);
  const builtIn = catalogue?.modules.filter((each) => each.model) ?? [];
  const script = model.startsWith("script:") && model.slice("script:".length);
  const useScript = submitted(({ path }, form) => changeSettings({ model: `script:${path.trim()}` }).then(() => form.reset()));
  const addTools = submitted(({ path }, form) => changeSettings({ tool_files: [...tool_files, path.trim()] }).then(() => form.reset()));
  /** @param {string} name */
  const setGrant = (name) =>
    changed((input) => changeSettings({ denied: input.checked ? denied.filter((each) => each !== name) : [...denied, name] }));
  return html`
    <label class="field">
      ${t("What proposes the steps")}
      <select value=${model} onChange=${changed((input) => changeSettings({ model: input.value }))}>
        ${builtIn.map((each) => html`<option value=${each.model}>${t(each.proposer)}</option>`)}
        ${!catalogue && html`<option value="builtin">${t("built-in analyst (rules, not a language model)")}</option>`}
        ${script && html`<option value=${model}>${t("The script {script}", { script })}</option>`}
      </select>
    </label>
    <form class="inline" onSubmit=${useScript}>
      <label class="field">${t("Or the full path of a script of fixed steps")}<input name="path" required autocomplete="off" /></label>
      <button>${t("Use it")}</button>
    </form>
    <h3 class="label">${t("Tools of your own")}</h3>
    <ul class="listing">
      ${tool_files.map((path) => html`
        <li key=${path} class="spread">
          <code>${path}</code>
          <button class="link" onClick=${() => changeSettings({ tool_files: tool_files.filter((each) => each !== path) })}>${t("Remove")}</button>
        </li>`)}
    </ul>
    <form class="inline" onSubmit=${addTools}>
      <label class="field">${t("The full path of a Python file. It runs with your rights.")}<input name="path" required autocomplete="off" /></label>
      <button>${t("Add it")}</button>
    </form>
    <h3 class="label">${t("Tools that a new task is granted")}</h3>
    ${catalogue?.tools.map(({ name, effect, description }) => html`
      <label key=${name} class="tick">
        <input type="checkbox" checked=${!denied.includes(name)} onChange=${setGrant(name)} />
        <span><code>${name}</code> <span class="quiet small">${t(effect)}</span><span class="sub">${t(description)}</span></span>
      </label>`)}`;
}
