import { useEffect, useState } from "preact/hooks";
import { api } from "../../api.js";
import { html } from "../../html.js";
import { state } from "../../store.js";
import { t } from "../../words.js";
import { Switcher } from "../Switcher.js";
import { Timeline } from "./Timeline.js";

const A_PAGE = 200;

/** @param {Moment} moment @param {Filter} filter */
const passes = ({ weight }, filter) => filter === "all" || weight === "human" || weight === filter;

/** @param {{run: string, streamed: Moment[]}} props */
export function Events({ run, streamed }) {
  const [filter, setFilter] = useState(/** @type {Filter} */ ("key"));
  const [held, setHeld] = useState({ events: /** @type {Moment[]} */ ([]), more: false, filter: "", limit: A_PAGE });
  useEffect(() => {
    let wanted = true;
    api.events(run, filter).then((page) => wanted && setHeld({ ...page, filter, limit: A_PAGE }));
    return () => void (wanted = false);
  }, [filter, state.profile.settings.language]);

  const last = held.events.at(-1)?.seq ?? 0;
  const known = [...held.events, ...streamed.filter((each) => each.seq > last && passes(each, filter))];
  const shown = held.filter === filter ? known.slice(-held.limit) : undefined;

  async function showEarlier() {
    const page = held.more ? await api.events(run, filter, known[0].seq) : { events: [], more: false };
    setHeld((now) => (now === held ? { filter, more: page.more, events: [...page.events, ...held.events], limit: held.limit + A_PAGE } : now));
  }

  const options = [["key", t("Key")], ["all", t("All")], ["human", t("Human")]];
  return html`
    <${Switcher} label=${t("Which events")} options=${options} chosen=${filter} onChoose=${setFilter} />
    ${shown && html`<${Timeline} moments=${shown.toReversed()} fold />`}
    ${shown && (held.more || known.length > shown.length) && html`
      <button class="link" onClick=${showEarlier}>${t("Show earlier events")}</button>`}`;
}
