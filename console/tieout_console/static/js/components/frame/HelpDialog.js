import { commands } from "../../actions/commands.js";
import { html } from "../../html.js";
import { t } from "../../words.js";
import { Dialog } from "../Dialog.js";
import { Shortcuts } from "../settings/Shortcuts.js";

export const HelpDialog = () => html`
  <${Dialog} title=${t("Commands and shortcuts")} size="narrow">
    <div class="dialog-body" tabindex="0">
      <dl>${commands().map(({ name, about }) => html`<dt><code>${name}</code></dt><dd>${about}</dd>`)}</dl>
      <hr />
      <${Shortcuts} />
    </div>
  <//>`;
