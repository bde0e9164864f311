import { html } from "../../html.js";
import { Dialog } from "../Dialog.js";
import { Sheet } from "./Sheet.js";

/** @param {{run: string, source: Source, sheet: number}} props */
export const SheetDialog = ({ run, source, sheet }) => html`
  <${Dialog} title=${source.name} size="wide"><${Sheet} run=${run} sha256=${source.sha256} sheet=${sheet} boxes=${[]} look="" /><//>`;
