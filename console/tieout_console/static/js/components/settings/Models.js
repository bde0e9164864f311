import { useState } from "preact/hooks";
import { changeSettings } from "../../actions/settings.js";
import { api } from "../../api.js";
import { changed, submitted, useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { useStore } from "../../store.js";
import { t } from "../../words.js";
import { Choices } from "../Choices.js";
import { ModelInUse } from "./ModelInUse.js";
import { ModelServer } from "./ModelServer.js";
import { UnusedReadings } from "./UnusedReadings.js";

const SERVED = ["ollama", "openai", "anthropic", "compatible"];

/** @param {string} model @param {Chosen | null} [chosen] */
function kindOf(model, chosen) {
  if (chosen) return chosen.provider === "openai" && chosen.url ? "compatible" : chosen.provider;
  return model.startsWith("script:") ? "script" : model;
}

/** @param {Catalogue | null} catalogue @param {string[] | null | undefined} nearby @returns {Choice[]} */
function kinds(catalogue, nearby) {
  const modules = catalogue?.modules.filter(({ model }) => model && model !== "builtin") ?? [];
  return [
    { key: "builtin", title: t("Built-in analyst"), about: t("Rules, with no key") },
    { key: "ollama", title: "Ollama", about: nearby ? `✓ ${t("Running here")}` : t("Local models") },
    { key: "openai", title: "OpenAI", about: t("With an API key") },
    { key: "anthropic", title: "Anthropic", about: t("With an API key") },
    { key: "compatible", title: t("Another server"), about: t("OpenAI-compatible") },
    { key: "script", title: t("A script"), about: t("Fixed steps") },
    ...modules.map(({ model, name, proposer }) => ({ key: model ?? "", title: t(proposer), about: name })),
  ];
}

/** A server is only looked at until one of its models is chosen. @param {Profile} props */
export function Models({ settings }) {
  const catalogue = useStore((state) => state.catalogue);
  const nearby = useReply(api.nearbyModels, []);
  const inUse = kindOf(settings.model, catalogue?.model);
  const [viewed, view] = useState("");
  const kind = viewed || inUse;
  const choose = changed(({ value }) => (view(value), value.startsWith("builtin") && changeSettings({ model: value })));
  const useScript = submitted(({ path }) => changeSettings({ model: `script:${path.trim()}` }));
  return html`
    <div class="kinds">
      <${Choices} legend=${t("What proposes the steps")} name="kind" options=${kinds(catalogue, nearby)} chosen=${kind} onChange=${choose} />
    </div>
    ${kind === "builtin" && html`
      <p class="quiet">${t("It answers questions of arithmetic on financial statements, and needs no network. For open questions, and for other work, choose a model.")}</p>`}
    ${kind === "script" && html`
      <form class="inline" onSubmit=${useScript}>
        <label class="field">
          ${t("The full path of a script of fixed steps")}
          <input name="path" required autocomplete="off" defaultValue=${inUse === "script" ? settings.model.slice("script:".length) : ""} />
        </label>
        <button>${t("Use it")}</button>
      </form>`}
    ${SERVED.includes(kind) && html`<${ModelServer} key=${kind} kind=${kind} chosen=${kind === inUse ? catalogue?.model : null} />`}
    ${catalogue && html`<${ModelInUse} key=${JSON.stringify(catalogue.model)} catalogue=${catalogue} open=${kind === inUse} />`}
    <${UnusedReadings} />`;
}
