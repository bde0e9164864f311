import { state } from "./store.js";

/** English text in the person's language, with each `{name}` filled in.
 * @param {string} english @param {Record<string, any>} [values] */
export function t(english, values = {}) {
  const { words } = state.profile;
  const text = Object.hasOwn(words, english) ? words[english] : english;
  return text.replace(/\{(\w+)\}/g, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole));
}
