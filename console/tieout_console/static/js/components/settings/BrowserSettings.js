import { changeSettings, takeProfile } from "../../actions/settings.js";
import { api } from "../../api.js";
import { changed, submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { saved } from "./General.js";

const refresh = () => api.profile().then(takeProfile);

/** @param {Profile} props */
export function BrowserSettings({ settings: { show_browser, browser, secrets } }) {
  const save = submitted((secret, form) => api.saveSecret(secret).then(() => form.reset()).then(refresh));
  return html`
    <label class="tick">
      <input type="checkbox" checked=${show_browser} onChange=${changed((input) => changeSettings({ show_browser: input.checked }))} />
      ${t("Show its window, so that I can watch, and answer a CAPTCHA or a one-time code")}
    </label>
    <label class="field">
      ${t("The full path of Chrome, Edge or Chromium")}
      <input name="browser" autocomplete="off" placeholder=${t("Whichever is installed")} defaultValue=${browser} onChange=${saved} />
    </label>
    <h3 class="label">${t("Passwords")}</h3>
    <p class="quiet small">${t("A step names a password, and never sees it. Each is given to its own site only.")}</p>
    <ul class="listing" aria-label=${t("Passwords")}>
      ${Object.entries(secrets).map(([name, origin]) => html`
        <li key=${name} class="spread">
          <span>${name} <code class="quiet">${origin}</code></span>
          <button class="link" onClick=${() => api.forgetSecret(name).then(refresh)}>${t("Remove")}</button>
        </li>`)}
    </ul>
    <form class="inline" onSubmit=${save}>
      <label class="field">${t("Name")}<input name="name" required autocomplete="off" /></label>
      <label class="field">${t("Site")}<input name="origin" type="url" required autocomplete="off" placeholder="https://" /></label>
      <label class="field">${t("Password")}<input name="value" type="password" required autocomplete="off" /></label>
      <button>${t("Add it")}</button>
    </form>`;
}
