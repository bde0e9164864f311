import { fileSize } from "../format.js";
import { html } from "../html.js";
import { t } from "../words.js";
import { Icon } from "./Icon.js";
import { IconButton } from "./IconButton.js";

/** @param {{files: (Source | Shelved)[], onRemove?: (file: any) => void}} props */
export const FileChips = ({ files, onRemove }) =>
  files.length > 0 && html`
    <ul class="chips" aria-label=${t("Files")}>
      ${files.map((file) => html`
        <li>
          <${Icon} name="file" /><span class="cut">${file.name}</span><span class="quiet tight">${fileSize(file.size)}</span>
          ${onRemove && html`<${IconButton} icon="close" label=${t("Remove {name}", file)} onClick=${() => onRemove(file)} />`}
        </li>`)}
    </ul>`;
