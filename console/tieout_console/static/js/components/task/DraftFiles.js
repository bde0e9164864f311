import { removeFile } from "../../actions/delegating.js";
import { html } from "../../html.js";
import { FileChips } from "../FileChips.js";
import { PassedOver } from "./PassedOver.js";

/** @param {{tab: Tab}} props */
export const DraftFiles = ({ tab }) =>
  html`<${FileChips} files=${tab.files} onRemove=${(/** @type {Shelved} */ file) => removeFile(tab.id, file)} /><${PassedOver} tab=${tab} />`;
