import { api } from "../../api.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Pause } from "./Pause.js";

const CHOICE = /^\s*(\d+)(?:[.)]\s+|[、）．]\s*)(.+)$/;

/** A question's own lines, and its choices if it numbers two or more from 1. @param {string} text */
function choicesIn(text) {
  const lines = text.split("\n");
  const choices = lines.flatMap((line) => [line.match(CHOICE)?.slice(1) ?? []].filter(({ length }) => length));
  const numbered = choices.length > 1 && choices.every(([number], index) => Number(number) === index + 1);
  if (!numbered) return { before: text, choices: [], after: "" };
  const first = lines.findIndex((line) => CHOICE.test(line));
  const after = lines.slice(first).filter((line) => !CHOICE.test(line));
  return { before: lines.slice(0, first).join("\n").trim(), choices, after: after.join("\n").trim() };
}

/** @param {{run: string, text: string, yesOrNo: boolean}} props */
export function Question({ run, text, yesOrNo }) {
  const say = (/** @type {string} */ answer) => () => api.steer(run, { act: "say", text: answer });
  const { before, choices, after } = choicesIn(text);
  return html`
    <${Pause} title=${t("A question for you")}>
      <p class="quote prose">${yesOrNo ? text : before}</p>
      ${yesOrNo
        ? html`
          <div class="actions">
            <button class="primary" onClick=${say("yes")}>${t("Yes")}</button>
            <button onClick=${() => api.steer(run, { act: "stop" })}>${t("No, stop the run")}</button>
          </div>`
        : html`
          ${choices.length > 0 && html`
            <ul class="answers">
              ${choices.map(([number, words]) => html`
                <li><button onClick=${say(number)}><strong class="mono">${number}</strong> <span>${words}</span></button></li>`)}
            </ul>`}
          ${after && html`<p class="prose small">${after}</p>`}
          <p class="quiet small">${choices.length ? t("Choose one, or type your answer below.") : t("Type your answer below.")}</p>`}
    <//>`;
}
