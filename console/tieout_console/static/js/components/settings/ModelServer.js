import { useEffect, useRef, useState } from "preact/hooks";
import { redrawDrafts } from "../../actions/delegating.js";
import { changeSettings, loadCatalogue } from "../../actions/settings.js";
import { api } from "../../api.js";
import { changed, submitted } from "../../hooks.js";
import { html } from "../../html.js";
import { PRESETS } from "../../servers.js";
import { t } from "../../words.js";
import { KeyField } from "../model/KeyField.js";

/** @param {Tested | "waiting" | null} tested @param {Provider} provider */
function outcomeOf(tested, provider) {
  if (!tested) return html`<span class="quiet">${t("This asks for the list of models, and sends no content.")}</span>`;
  if (tested === "waiting") return html`<span class="pending">◐ ${t("Connecting…")}</span>`;
  if (tested.problem) return html`<span class="alert">✕ ${tested.problem}</span>`;
  if (tested.models.length) return html`<span class="verified">✓ ${t("Connected. Models on offer: {count}", { count: tested.models.length })}</span>`;
  return html`<span class="pending">△ ${provider === "ollama" ? t("Connected, but it has no models. Fetch one with “ollama pull”.") : t("Connected, but it lists no models. Type a name.")}</span>`;
}

/** A server's address, key and models. One off this machine is contacted only by a test, or when its key is saved.
 * @param {{kind: Provider | "compatible", chosen: Chosen | null}} props */
export function ModelServer({ kind, chosen }) {
  const provider = kind === "compatible" ? "openai" : kind;
  const [url, setUrl] = useState(chosen?.url ?? "");
  const [server, setServer] = useState(/** @type {Server | null} */ (null));
  const [tested, setTested] = useState(/** @type {Tested | "waiting" | null} */ (null));
  const latest = useRef(0); // A reply that a later request has overtaken is dropped.

  /** @param {Server} server */
  async function test({ url, host, key }) {
    const turn = ++latest.current;
    if (host && !key) return setTested({ models: [], problem: t("Save an API key first.") });
    setTested("waiting");
    const outcome = await api.testServer({ provider, url }).catch((error) => ({ models: [], problem: error.message }));
    if (turn === latest.current) setTested(outcome);
  }

  useEffect(() => {
    const turn = ++latest.current;
    setServer(null);
    setTested(null);
    if (kind === "compatible" && !url) return;
    api.server({ provider, url }).then((found) => {
      if (turn !== latest.current) return;
      setServer(found);
      if (!found.host) test(found);
    });
  }, [url]);

  /** @param {Server} now */
  function onKey(now) {
    setServer(now);
    if (now.key) test(now);
    else setTested(null);
    redrawDrafts();
  }

  const use = (/** @type {string} */ name) => changeSettings({ model: `${provider}:${name.trim()}${url ? `@${server?.url}` : ""}` });
  const current = chosen && (chosen.url === (url && server?.url) ? chosen.name : "");
  const models = tested && tested !== "waiting" ? tested.models : [];
  return html`
    ${(url || kind === "compatible" || kind === "ollama") && html`
      <div class="inline">
        ${kind === "compatible" && html`
          <label class="field preset">
            ${t("Server")}
            <select value=${PRESETS.find((each) => each.url === url)?.url ?? ""} onChange=${changed((input) => setUrl(input.value))}>
              <option value="">${t("Another")}</option>
              ${PRESETS.map((each) => html`<option value=${each.url}>${each.name}</option>`)}
            </select>
          </label>`}
        <label class="field address" key=${kind === "compatible" && url} data-heir="dialog .address input">
          ${t("Address")}
          <input autocomplete="off" spellcheck="false" placeholder=${server?.url ?? "https://…/v1"} defaultValue=${url} onChange=${changed((input) => setUrl(input.value.trim()))} />
        </label>
      </div>`}
    ${server && html`
      ${(provider !== "ollama" || server.host || server.key) && html`<${KeyField} server=${server} onChange=${onKey} />`}
      <div class="tested">
        <button onClick=${() => test(server).then(loadCatalogue)}>${t("Test connection")}</button>
        <p class="small" role="status">${outcomeOf(tested, provider)}</p>
      </div>
      ${provider === "ollama" && !server.host && tested !== "waiting" && tested?.problem && html`
        <p class="quiet small">${t("Ollama is a separate, free program, from ollama.com. Start it, then test the connection again.")}</p>`}
      <form class="inline" onSubmit=${submitted(({ name }, form) => use(name).then(() => form.querySelectorAll("input").forEach((input) => (input.value = ""))))}>
        ${models.length > 0 && html`
          <label class="field">
            ${t("Model")}
            <select value=${models.includes(current ?? "") ? current : ""} onChange=${changed((input) => use(input.value))}>
              <option value="" disabled>${t("Choose one…")}</option>
              ${models.map((name) => html`<option value=${name}>${name}</option>`)}
            </select>
          </label>`}
        <label class="field">
          ${models.length ? t("Or type its name") : t("The model's name")}
          <input name="name" required maxlength="200" autocomplete="off" spellcheck="false" />
        </label>
        <button>${t("Use it")}</button>
      </form>`}`;
}
