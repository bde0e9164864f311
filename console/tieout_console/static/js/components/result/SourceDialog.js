import { placeOf } from "../../format.js";
import { html } from "../../html.js";
import { Dialog } from "../Dialog.js";
import { CellSource } from "./CellSource.js";

/** @param {{run: string, cell: Cell}} props */
export const SourceDialog = ({ run, cell }) => html`
  <${Dialog} title="${cell.document}, ${placeOf(cell)}" size="wide"><${CellSource} run=${run} cell=${cell} /><//>`;
