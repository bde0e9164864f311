import htm from "htm";
import { h } from "preact";
import { visible } from "./visible.js";

/** @param {any} child @returns {any} */
const plain = (child) =>
  typeof child === "string" ? visible(child) : Array.isArray(child) ? child.map(plain) : child;

/** Markup. Text stays text, and no character in it can hide or reorder what is read. */
export const html = htm.bind((type, props, ...children) => h(type, props, ...plain(children)));
