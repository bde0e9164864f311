import { api } from "../../api.js";
import { submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

const HEIR = "dialog .tested button, body:not(:has(dialog)) .active .draft .primary";

/** A key goes to the server and never comes back. @param {{server: Server, onChange: (server: Server) => unknown}} props */
export function KeyField({ server, onChange }) {
  const { provider, url, host, key, key_variable } = server;
  const origin = new URL(url).host;
  if (key) {
    return html`
      <p class="spread kept-key" role="status">
        <span>
          <span class="verified" aria-hidden="true">✓ </span>
          ${key === "saved" ? t("An API key is saved for {origin}", { origin }) : t("The API key is taken from {key_variable}", { key_variable })}
        </span>
        ${key === "saved" && html`<button class="link" data-heir=${HEIR} onClick=${() => api.forgetKey({ provider, url }).then(onChange)}>${t("Remove the key")}</button>`}
      </p>`;
  }
  return html`
    <form class="inline" data-heir=${HEIR} onSubmit=${submitted(({ key }) => api.saveKey({ provider, url }, key).then(onChange))}>
      <label class="field">
        ${host ? t("API key") : t("API key, if the server asks for one")}
        <input name="key" type="password" required autocomplete="off" />
      </label>
      <button>${t("Save the key")}</button>
    </form>
    <p class="sub">${t("It is kept in your keychain, or else a private file, and is sent only to {origin}.", { origin })}</p>`;
}
