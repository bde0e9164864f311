// What a ref is bound to, and whether that still holds.

const ROWS = "tr, li, [role=row], [role=listitem]";
const ROW_DEPTH = 8;

/** By key. Nothing is removed, so a key is never given twice. */
const bindings = [];
const latest = new WeakMap();

/** Where a click leads: a link's address, or the address to which a button sends its form. */
function destinationOf(el) {
  el = plain(el);
  const link = el.closest("a[href], area[href]");
  if (link) return URL.parse(link.getAttribute("href"), link.baseURI)?.href ?? "";
  if (!el.form) return "";
  const action = el.getAttribute("formaction") ?? plain(el.form).getAttribute("action");
  return action ? (URL.parse(action, el.baseURI)?.href ?? action) : "";
}

/** The table row or list item around a control, or the card that tells it from its twin. */
function rowOf(el, role, name) {
  let node = parentOf(el);
  for (let depth = 0; node && node !== document.body; depth++, node = parentOf(node)) {
    if (plain(node).matches(ROWS) && !isLayout(node)) return node;
    if (depth >= ROW_DEPTH || /^t[dh]$/.test(node.localName)) continue;
    for (const sibling of [node.previousElementSibling, node.nextElementSibling]) {
      if (sibling?.localName !== node.localName) continue;
      const others = sibling.getElementsByTagName(el.localName);
      for (let i = 0; i < 12 && others[i]; i++) {
        if (nameOf(others[i], role) === name) return node;
      }
    }
  }
  return null;
}

function isLayout(row) {
  if (row.localName !== "tr") return false;
  const table = row.closest("table");
  return !table || !roleOf(table) || row.querySelector("table, main, nav, h1") !== null;
}

/** What identifies a row. What can be typed in it, a timer and a list under it do not. */
function rowText(node, shown) {
  let text = "";
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE) text += child.data;
    if (child.nodeType !== Node.ELEMENT_NODE || UNREAD.has(child.localName)) continue;
    if (child.localName === "input") {
      const fixed = !shown && (child.type === "hidden" || child.readOnly);
      if (fixed) text += ` ${child.value} `;
    } else if (!plain(child).matches("select, textarea, [contenteditable], [role=timer], li > :is(ul, ol)")) {
      if (shown && (CONTROLS.has(roleOf(child)) && child.localName !== "a")) continue;
      if (shown && getComputedStyle(child).display === "none") continue;
      text += ` ${plain(child).getAttribute("alt") ?? ""}${rowText(child, shown)} `;
    }
  }
  return text;
}

/** The key of an element as it now is. It keeps its key for as long as nothing has changed. */
function bind(el, role, name) {
  const known = latest.get(el);
  if (known?.role === role && known.name === name && !changeAround(known, el)) return known.key;
  const row = CONTROLS.has(role) ? rowOf(el, role, name) : null;
  const binding = {
    key: bindings.length,
    node: new WeakRef(el),
    role,
    name,
    destination: destinationOf(el),
    row: row && new WeakRef(row),
    rowText: row && tidy(rowText(row)),
    rowShown: row ? tidy(rowText(row, true)) : "",
  };
  bindings.push(binding);
  latest.set(el, binding);
  return binding.key;
}

function changeAround(binding, el) {
  if (destinationOf(el) !== binding.destination) return "it now leads somewhere else";
  if (!binding.row) return "";
  const row = binding.row.deref();
  if (!row || !holds(row, el)) return "it has moved to another row";
  return tidy(rowText(row)) === binding.rowText ? "" : "its row has changed";
}

function changeIn(binding) {
  const el = binding.node.deref();
  if (!el?.isConnected || el.ownerDocument !== document) return "it is no longer on the page";
  const role = roleOf(el);
  const same = binding.role === "clickable" ? !CONTROLS.has(role) : role === binding.role;
  if (!same) return "its role has changed";
  // A hidden element has no readable name, and acting on it is refused for being hidden.
  if (isShown(el) && labelOf(el, binding.role) !== binding.name) return "its name has changed";
  return changeAround(binding, el);
}

class Refusal {
  constructor(error, why) {
    this.error = error;
    this.why = why;
  }
}

/** The element of a key, provided that it is still what the snapshot said. */
function bound(key) {
  const change = changeIn(bindings[key]);
  if (change) throw new Refusal("stale_ref", change);
  return bindings[key].node.deref();
}

/** What a person can see of the form that an element would send. */
function formOf(el) {
  const fields = [...(plain(el).form ? plain(plain(el).form).elements : [])];
  return fields.filter((field) => FIELDS.has(field.localName) && isShown(field)).flatMap((field) => {
    const role = roleOf(field);
    const value = isChecked(field) ? "checked" : tidy(valueOf(field, role));
    return value ? [`${nameOf(field, role) || field.name}: ${value}`] : [];
  });
}

function describe(key) {
  const el = bound(key);
  const { role, name, rowShown, destination } = bindings[key];
  const scripted = listening.has(el) || el.matches("[onclick], [ping], [data-method], [data-turbo-method]");
  const leaves = /^https?:/.test(destination) && !el.getAttribute("href")?.startsWith("#");
  return {
    role,
    name,
    row: rowShown,
    destination,
    form: formOf(el),
    plainLink: role === "link" && el.localName === "a" && leaves && !scripted,
    password: isPassword(el),
    checked: isChecked(el),
    takesFiles: standsFor(el).type === "file",
    origin,
  };
}
