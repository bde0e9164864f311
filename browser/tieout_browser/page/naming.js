// What an element is: its role, name, value and state.
// The files of this folder share one scope, in a world that the page's scripts cannot see.

const words = (text) => new Set(text.split(" "));

const CONTROLS = words(
  "button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton " +
    "tab menuitem menuitemcheckbox menuitemradio treeitem file clickable",
);
const REGIONS = words(
  "main navigation form search dialog alertdialog alert status table grid treegrid " +
    "tablist tabpanel menu menubar tree radiogroup group region article complementary",
);
const TAG_ROLES = {
  __proto__: null,
  button: "button", summary: "button", textarea: "textbox", img: "img",
  iframe: "iframe", frame: "iframe", table: "table", tr: "row",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  main: "main", nav: "navigation", form: "form", dialog: "dialog", fieldset: "group",
  article: "article", aside: "complementary", progress: "progressbar", meter: "progressbar",
};
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton",
  search: "searchbox", file: "file",
};
const UNREAD = words("script style noscript template head datalist desc title");
const FIELDS = words("input textarea select");
const ARIA_STATES = ["checked", "selected", "expanded", "pressed", "invalid", "required"];

/** Elements that listen for clicks. Only the debugger can tell, so the host reports them. */
const listening = new WeakSet();
/** Fields that were ever seen to hold a password: "show password" does not show it to us. */
const passwords = new WeakSet();

/** A form's fields hide its own properties: one named "matches" takes that method's place. */
const plain = (node) => (node instanceof HTMLFormElement ? new Proxy(node, UNSHADOWED) : node);
const UNSHADOWED = {
  get(form, name) {
    const found = Reflect.get(HTMLFormElement.prototype, name, form);
    return typeof found === "function" ? found.bind(form) : found;
  },
};

const tidy = (text) => text.replace(/[\s\x00-\x1f\x7f-\x9f]+/g, " ").trim();
const isShown = (el) => plain(el).checkVisibility({ visibilityProperty: true });

function parentOf(node) {
  node = plain(node);
  return node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

function childrenOf(el) {
  el = plain(el);
  if (el.shadowRoot) return el.shadowRoot.childNodes;
  if (el.localName === "slot") {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  return el.childNodes;
}

function holds(outer, node) {
  while (node && node !== outer) node = parentOf(node);
  return node === outer;
}

/** Every element under a root, through open shadow roots. */
function* everyElement(root = document) {
  for (const el of root.querySelectorAll("*")) {
    yield el;
    if (el.shadowRoot) yield* everyElement(el.shadowRoot);
  }
}

/** The control of a label that is drawn in that control's place. */
function standsFor(el) {
  const control = el.localName === "label" ? el.control : null;
  return control && control.type in INPUT_ROLES && !isShown(control) ? control : el;
}

function roleOf(el) {
  el = plain(el);
  const stated = el.getAttribute("role")?.trim().split(" ")[0];
  const tag = el.localName;
  if (stated && /^[a-z]+$/.test(stated) && TAG_ROLES[tag] !== "iframe") {
    const known = CONTROLS.has(stated) || REGIONS.has(stated) || /^(row|heading|img)$/.test(stated);
    if (known && (CONTROLS.has(stated) || !FIELDS.has(tag))) return stated;
    if (tag === "table") return "";
  }
  if (tag === "a") return el.hasAttribute("href") ? "link" : "";
  if (tag === "input") return INPUT_ROLES[el.type] ?? "textbox";
  if (tag === "select") return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (tag === "label" && standsFor(el) !== el) return roleOf(el.control);
  if (el.isContentEditable && !el.parentElement?.isContentEditable) return "textbox";
  return TAG_ROLES[tag] ?? "";
}

function contentOf(el, except) {
  let text = "";
  for (const node of childrenOf(el)) {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node === except) continue;
    if (UNREAD.has(node.localName) || FIELDS.has(node.localName)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") continue;
    const label = plain(node).getAttribute("aria-label") || plain(node).getAttribute("alt");
    const inner = label || contentOf(node, except) || svgTitle(node);
    text += display === "inline" && !label && node.localName !== "br" ? inner : ` ${inner} `;
  }
  return text;
}

const svgTitle = (el) => (el.localName === "svg" && el.querySelector("title")?.textContent) || "";

function nameOf(el, role) {
  el = plain(el);
  const ids = el.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = ids.map((id) => el.getRootNode().getElementById?.(id)).filter(Boolean);
  const first = (...sources) => {
    for (const source of sources) {
      const text = tidy(source() || "");
      if (text) return text;
    }
    return "";
  };
  const isField = FIELDS.has(el.localName) || role === "textbox";
  const byContent = !isField && role !== "listbox" && (CONTROLS.has(role) || role === "heading");
  return first(
    () => labels.map((label) => contentOf(label)).join(" "),
    () => el.getAttribute("aria-label"),
    () => isField && [...(el.labels ?? [])].map((label) => contentOf(label, el)).join(" "),
    () => el.getAttribute("alt"),
    () => isField && role === "button" && (el.value || el.type),
    () => byContent && contentOf(el),
    () => REGIONS.has(role) && el.querySelector(":scope > caption, :scope > legend")?.textContent,
    () => el.getAttribute("title") || svgTitle(el),
    () => el.getAttribute("placeholder"),
    () => isField && strayLabel(el),
    () => el.localName === "button" && [...el.labels].map((label) => contentOf(label)).join(" "),
  );
}

/** A label that stands just before a field, but was not tied to it. */
function strayLabel(el) {
  const before = el.previousElementSibling;
  return before?.localName === "label" && !before.control ? contentOf(before) : "";
}

function isDisabled(el) {
  return standsFor(el).matches(":disabled") || el.closest('[aria-disabled="true"]') !== null;
}

function isPassword(el) {
  if (el.localName !== "input") return false;
  const dotted = getComputedStyle(el).webkitTextSecurity !== "none";
  if (el.type === "password" || dotted || /-password$/.test(el.autocomplete)) passwords.add(el);
  return passwords.has(el);
}

const isPrivate = (el) => isPassword(el) || asksForCode(el);

function isChecked(el) {
  const control = standsFor(el);
  if (control.matches("input[type=checkbox], input[type=radio]")) return control.checked;
  return el.hasAttribute("aria-checked") ? el.getAttribute("aria-checked") === "true" : null;
}

function valueOf(el, role) {
  if (el.localName === "select") return [...el.selectedOptions].map((o) => o.label).join(", ");
  if (role === "file") return [...(standsFor(el).files ?? [])].map((file) => file.name).join(", ");
  if (FIELDS.has(el.localName)) {
    if (/^(button|checkbox|radio|switch)$/.test(role)) return "";
    return el.value && isPrivate(el) ? "[hidden]" : el.value;
  }
  if (role === "textbox") return el.innerText;
  if (el.localName === "progress" || el.localName === "meter") return `${el.value} of ${el.max}`;
  return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? "";
}

function statesOf(el, role, name) {
  const states = new Set();
  for (const state of ARIA_STATES) {
    const value = el.getAttribute(`aria-${state}`);
    if (value === "true") states.add(state);
    else if (value === "mixed") states.add("mixed");
    else if (value === "false" && state === "expanded") states.add("collapsed");
  }
  if (isDisabled(el)) states.add("disabled");
  if (el.localName === "summary") states.add(el.parentElement.open ? "expanded" : "collapsed");
  if (FIELDS.has(el.localName) || el.localName === "label") {
    if (isChecked(el)) states.add("checked");
    if (el.indeterminate) states.add("mixed");
    if (el.required) states.add("required");
    if (el.readOnly) states.add("readonly");
    if (isPassword(el)) states.add("password");
    else if (SET_WHOLE.has(el.type)) states.add(`type=${el.type}`);
  }
  if (el === el.getRootNode().activeElement) states.add("focused");
  if (!name) {
    const hint = el.getAttribute("name") || el.id || el.getAttribute("class");
    if (hint) states.add(`hint=${tidy(hint.replace(/[^\w -]/g, " "))}`);
  }
  return [...states];
}
