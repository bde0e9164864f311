import { changeTab } from "../../actions/tabs.js";
import { changed } from "../../hooks.js";
import { html } from "../../html.js";

/** The blanks of a playbook among the files. @param {{tab: Tab}} props */
export function Parameters({ tab }) {
  const playbook = tab.files.find((file) => file.parameters);
  const blanks = Object.entries(playbook?.parameters ?? {});
  const fill = changed(({ name, value }) => {
    const filled = playbook && { ...playbook, parameters: { ...playbook.parameters, [name]: value } };
    changeTab(tab.id, { files: tab.files.map((file) => (file === playbook && filled) || file) });
  });
  return blanks.length > 0 && html`
    <div class="parameters">
      ${blanks.map(([name, value]) => html`
        <label key=${name} class="field">${name}<input name=${name} required autocomplete="off" value=${value} onInput=${fill} /></label>`)}
    </div>`;
}
