import { changeSettings } from "../../actions/settings.js";
import { changed } from "../../hooks.js";
import { html } from "../../html.js";
import { askToNotify } from "../../shell.js";
import { t } from "../../words.js";
import { Choices } from "../Choices.js";

const LANGUAGES = [{ key: "en", title: "English" }, { key: "zh-Hans", title: "简体中文" }];

/** Save a field under its own name. */
export const saved = changed((input) => changeSettings({ [input.name]: input.value }));

/** @param {Profile} props */
export function General({ settings, person, version }) {
  const themes = [{ key: "system", title: t("As the system") }, { key: "light", title: t("Light") }, { key: "dark", title: t("Dark") }];
  const setNotifications = changed((input) => changeSettings({ notifications: input.checked }).then(askToNotify));
  return html`
    <label class="field">
      ${t("Your name, as reports give it")}
      <input name="name" maxlength="200" autocomplete="name" placeholder=${person} defaultValue=${settings.name} onChange=${saved} />
    </label>
    <${Choices} legend=${t("Appearance")} name="theme" options=${themes} chosen=${settings.theme} onChange=${saved} />
    <${Choices} legend=${t("Language, of the app and its reports")} name="language" options=${LANGUAGES}
      chosen=${settings.language} onChange=${saved} />
    <h3 class="label">${t("Notifications")}</h3>
    <label class="tick">
      <input type="checkbox" checked=${settings.notifications} onChange=${setNotifications} />
      ${t("Notify me when a run ends or needs me, if I am in another window")}
    </label>
    <p class="label">Tieout ${version}</p>`;
}
