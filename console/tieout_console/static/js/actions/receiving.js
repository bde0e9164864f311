// Files that are dropped, pasted or opened: a report or trace is replayed, and the rest are documents.
import { api } from "../api.js";
import { recheck } from "../recheck.js";
import { browse } from "../shell.js";
import { tell } from "../store.js";
import { t } from "../words.js";
import { addFiles } from "./delegating.js";
import { openTab } from "./tabs.js";

const SEALED = /\.(html?|json)$/i;

/** @param {DataTransfer} transfer */
export async function receive({ items }) {
  const given = [...items].filter((item) => item.kind === "file");
  const folders = given.map((item) => item.webkitGetAsEntry()).filter((entry) => entry?.isDirectory);
  const files = given.flatMap((item) => (item.webkitGetAsEntry()?.isDirectory ? [] : (item.getAsFile() ?? [])));
  for (const folder of folders) tell(t("{name} is a folder. Drop the files in it.", { name: folder?.name }), true);
  const documents = files.filter((file) => !SEALED.test(file.name));
  await Promise.all([documents.length && addFiles(documents), ...files.filter((f) => SEALED.test(f.name)).map(replay)]);
}

export const pickReport = async () => Promise.all((await browse(".html,.htm,.json")).map(replay));

/** @param {File} file */
async function replay(file) {
  const found = await api.replay(file);
  openTab({ replay: { ...found, name: file.name, recheck: await recheck(file) } });
}
