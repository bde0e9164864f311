import { api } from "../../api.js";
import { html } from "../../html.js";
import { showDialog } from "../../store.js";
import { t } from "../../words.js";

/** The page as a step found it, with its target marked. @param {{run: string, picture: string, caption: string}} props */
export function Scene({ run, picture, caption }) {
  const url = api.sceneUrl(run, picture);
  return html`
    <button class="picture" onClick=${() => showDialog({ kind: "picture", url, caption })}>
      <img class="scene" loading="lazy" src=${url} alt=${t("The page at: {caption}", { caption })} />
    </button>`;
}
