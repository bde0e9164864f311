import { clear } from "../../actions/commands.js";
import { draftsAmong, pickFiles, propose, removeFile } from "../../actions/delegating.js";
import { pickFolder } from "../../actions/receiving.js";
import { changeTab } from "../../actions/tabs.js";
import { Problem } from "../../api.js";
import { fileSize } from "../../format.js";
import { submitted, useFocus } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { IconButton } from "../IconButton.js";
import { PassedOver } from "./PassedOver.js";

/** The files of a check, and which of them is the draft. @param {{tab: Tab}} props */
export function CheckSetup({ tab }) {
  const drafts = draftsAmong(tab);
  const draft = drafts.find(({ id }) => id === tab.checking) ?? drafts.at(0);
  const ref = useFocus([tab.files.length]);

  async function goOn() {
    if (!draft) throw new Problem(t("Add the draft: a Word, Markdown, text or PDF file."));
    if (tab.files.length < 2) throw new Problem(t("Add at least one source to check the draft against."));
    changeTab(tab.id, { checking: draft.id });
    await propose(tab.id, { draft: draft.id });
  }

  return html`
    <div class="draft">
      <h1>${t("Check a draft")}</h1>
      <p class="quiet">${t("Each number in your draft is held against the sources, and marked: it ties, it differs, or it is unsupported.")}</p>
      <form onSubmit=${submitted(goOn)}>
        <div class="drop-zone">
          <p>${t("Drop the draft and its sources here")}</p>
          <span class="sub">${t("The draft may be Word, Markdown, text or PDF.")}</span>
          <div class="actions">
            <button type="button" onClick=${pickFiles}>${t("Choose files…")}</button>
            <button type="button" onClick=${pickFolder}>${t("Choose a folder…")}</button>
          </div>
        </div>
        ${tab.files.length > 0 && html`
          <fieldset class="roles">
            <legend>${t("Which file is the draft?")}</legend>
            ${tab.files.map((file) => html`
              <div key=${file.id} class="spread">
                <label class="grow">
                  <input type="radio" name="draft" checked=${file === draft} disabled=${!drafts.includes(file)}
                    onChange=${() => changeTab(tab.id, { checking: file.id })} />
                  <span class="cut">${file.name}</span><span class="quiet small tight">${fileSize(file.size)}</span>
                </label>
                ${file === draft ? html`<strong class="small">${t("The draft")}</strong>` : html`<span class="quiet small">${t("A source")}</span>`}
                <${IconButton} icon="close" label=${t("Remove {name}", file)} onClick=${() => removeFile(tab.id, file)} />
              </div>`)}
          </fieldset>`}
        <${PassedOver} tab=${tab} />
        <div class="actions">
          <button ref=${ref} class="primary">${t("Continue")}</button>
          <span class="quiet small" role="status">${tab.busy}</span>
          <button type="button" class="link" onClick=${() => clear(tab)}>${t("Cancel")}</button>
        </div>
      </form>
    </div>`;
}
