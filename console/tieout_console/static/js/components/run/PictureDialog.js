import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";

/** @param {{url: string, caption: string}} props */
export const PictureDialog = ({ url, caption }) => html`
  <${Dialog} title=${caption} size="wide">
    <div class="dialog-body light-table" tabindex="0">
      <div class="sheet"><img src=${url} alt=${t("The page at: {caption}", { caption })} /></div>
    </div>
  <//>`;
