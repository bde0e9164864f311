import { useState } from "preact/hooks";
import { api } from "../../api.js";
import { useReply } from "../../hooks.js";
import { html } from "../../html.js";
import { t } from "../../words.js";

/** @param {string} label @param {string} text */
const part = (label, text) =>
  text && html`<p class="sub">${label}</p><pre class="verbatim" tabindex="0" role="group" aria-label=${label}>${text}</pre>`;

/** @param {Exchange} exchange */
const sent = ({ prompt }) => [
  part(t("Packet"), prompt.packet),
  part(t("Instructions"), prompt.instructions),
  part(t("Tools"), prompt.tools.map((tool) => JSON.stringify(tool)).join("\n\n")),
  part(t("Schema for the reply"), prompt.reply_schema ? JSON.stringify(prompt.reply_schema) : ""),
];

/** @param {Exchange} exchange */
function replied({ reply }) {
  if (!reply?.text && !reply?.calls.length) return html`<p class="sub">${t("Nothing")}</p>`;
  return [
    part(t("Its words, unchecked"), reply.text),
    part(t("Its calls, before any repair"), reply.calls.map((call) => `${call.name} ${call.arguments}`).join("\n\n")),
  ];
}

/** One round's prompt and reply, word for word. They are long, so they are fetched when asked for.
 * @param {{run: string, round: RoundCard}} props */
export function Exchange({ run, round: { number, outcome, attempts } }) {
  const [open, setOpen] = useState("");
  const exchange = useReply(async () => (open ? api.exchange(run, number) : null), [Boolean(open), outcome]);
  /** @param {string} side @param {string} name */
  const toggle = (side, name) => html`
    <button class="link quiet" aria-expanded=${open === side} onClick=${() => setOpen(open === side ? "" : side)}>${name}</button>`;
  return html`
    <p class="exchange">
      ${toggle("sent", attempts ? t("What the model was sent") : t("What the model would be sent"))}
      ${outcome === "done" && toggle("replied", t("What it replied"))}
    </p>
    ${open && exchange && (open === "sent" ? sent : replied)(exchange)}`;
}
