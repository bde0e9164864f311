import { html } from "../../html.js";
import { update, useStore } from "../../store.js";
import { t } from "../../words.js";
import { Switcher } from "../Switcher.js";
import { Events } from "./Events.js";
import { Model } from "./Model.js";
import { Seal } from "./Seal.js";
import { Sources } from "./Sources.js";
import { Tools } from "./Tools.js";

const SECTIONS = { events: Events, model: Model, tools: Tools, seal: Seal, sources: Sources };

/** @param {{run: string, section: Section}} props */
export function Dossier({ run, section: wanted }) {
  const { overview, events } = useStore((state) => state.runs[run]) ?? {};
  const model = overview?.result.model ? [["model", t("Model")]] : [];
  const options = [["events", t("Events")], ...model, ["tools", t("Tools")], ["seal", t("Seal")], ["sources", t("Sources")]];
  const section = options.some(([key]) => key === wanted) ? wanted : "events";
  return html`
    <section class="dossier" aria-label=${t("Dossier")}>
      <${Switcher} look="underlined" label=${t("Parts of the dossier")} options=${options} chosen=${section}
        onChoose=${(/** @type {Section} */ dossier) => update({ dossier })} />
      <div class="scroll" key=${section} tabindex="0">
        ${overview && html`<${SECTIONS[section]} run=${run} overview=${overview} streamed=${events} />`}
      </div>
    </section>`;
}
