// The page as a list of lines. The walk stops once it has enough, so a long page costs little.

const INNER_CONTROLS =
  "a[href], button, input, select, textarea, summary, iframe, [onclick], [contenteditable], " +
  "[role=button], [role=link], [role=option], [role=menuitem], [role=tab], [role=treeitem]";
const OPTIONS_SHOWN = 30;
const LONGEST_LABEL = 300;

/** Whether a control has more inside than a name can hold, so that its content is walked. */
function isRoomy(el, role) {
  if (FIELDS.has(el.localName) || role === "textbox" || el.localName === "label") return false;
  if (role === "listbox") return true;
  if (!el.firstElementChild) return false;
  if (el.querySelector(INNER_CONTROLS) || el.textContent.length > LONGEST_LABEL) return true;
  return role === "clickable" && [...el.querySelectorAll("*")].some((one) => listening.has(one));
}

/** A name that does not change with everything that a roomy control holds. */
function labelOf(el, role) {
  if (role !== "clickable" || el.textContent.length <= LONGEST_LABEL) return nameOf(el, role);
  return nameOf(el, "group") || tidy(contentOf(el)).split(" ").slice(0, 12).join(" ");
}

function isClickable(el, style, underPointer) {
  if (el === document.body || el === document.documentElement) return false;
  if (el.localName === "label" && el.control) return false;
  if (el.hasAttribute("onclick")) return true;
  if (style.cursor === "pointer" && !underPointer) {
    const inner = el.querySelector(INNER_CONTROLS);
    return !inner || !isWrapper(el, inner);
  }
  // A listener on a list, or on any large element, is there to hear its descendants.
  if (/^(ul|ol|tbody)$/.test(el.localName)) return false;
  const heard = listening.has(el) || (/^(li|tr)$/.test(el.localName) && listening.has(el.parentNode));
  if (!heard && el.getAttribute("tabindex") !== "0") return false;
  return el.textContent.length <= LONGEST_LABEL && !el.querySelector(INNER_CONTROLS);
}

const isCollapsed = (style) =>
  style.contentVisibility === "hidden" || (style.overflowY === "hidden" && style.height === "0px");

class Walk {
  /** @param {{mode: "all" | "controls" | "text", limit: number, find: string}} options */
  constructor({ mode, limit, find }) {
    Object.assign(this, { mode, limit, find });
    this.lines = [];
    this.text = "";
    this.size = 0;
    this.depth = 0;
    this.inRow = false;
  }

  get full() {
    return this.size > this.limit && !this.inRow;
  }

  add(line) {
    line.depth = this.depth;
    if (!this.inRow) {
      if (!this.wants(line)) return;
      // Never more than the host will count, so that the page asked for is always filled.
      const lead = this.mode === "text" ? 1 : line.role.length + (line.el ? 15 : 3);
      if (line.role !== "iframe") this.size += lead + Math.min(line.name.length, /^(text|row)$/.test(line.role) ? Infinity : 1000);
    }
    this.lines.push(line);
  }

  wants({ role, name, value = "", el }) {
    if (role === "iframe") return true;
    if (this.mode === "controls" && !CONTROLS.has(role)) return false;
    if (!this.find) return true;
    const row = el && CONTROLS.has(role) ? rowOf(el, role, name) : null;
    const around = row ? tidy(rowText(row, true)) : "";
    return `${role} "${name}" ${tidy(value)} ${around}`.toLowerCase().includes(this.find);
  }

  flush() {
    const name = this.text && tidy(this.text);
    this.text = "";
    if (name) this.add({ role: "text", name });
  }

  children(el, style) {
    const shown = style.visibility === "visible" && !this.repeats(el);
    const pointer = style.cursor === "pointer";
    const closed = el.localName === "details" && !el.open;
    for (const node of childrenOf(el)) {
      if (this.full) return;
      if (closed && node.localName !== "summary") continue;
      if (node.nodeType === Node.ELEMENT_NODE) this.element(node, pointer);
      else if (node.nodeType === Node.TEXT_NODE && shown) this.words(node.data, style);
    }
  }

  /** Whether an element is a label whose words its control's line will give. */
  repeats(el) {
    if (el.localName !== "label" || this.mode === "text" || this.inRow) return false;
    const control = el.control ?? el.nextElementSibling;
    if (!control || !FIELDS.has(control.localName) || !isShown(control)) return false;
    return nameOf(control, roleOf(control)) === tidy(contentOf(el, control));
  }

  words(text, style) {
    if (!text.includes("\n") || style.whiteSpaceCollapse === "collapse") {
      this.text += text;
      return;
    }
    text.split("\n").forEach((line, index) => {
      if (index) this.flush();
      this.text += line;
    });
  }

  element(el, underPointer) {
    if (UNREAD.has(el.localName)) return;
    const style = getComputedStyle(el);
    const { display } = style;
    if (display === "none" || isCollapsed(style)) return;
    let role = style.visibility === "visible" ? roleOf(el) : "";
    if (role === "row" && !isLayout(el) && !this.inRow) return this.row(el, style, underPointer);
    if (role === "row") role = "";
    const inert = !role || role === "img" || role === "heading" || role === "article";
    if (inert && style.visibility === "visible" && isClickable(el, style, underPointer)) {
      role = "clickable";
    }
    const breaks = el.localName === "br" || !/^(inline|contents|ruby)/.test(display);
    if (role && (this.mode !== "text" || role === "iframe")) {
      this.flush();
      return this.named(el, role, style);
    }
    if (breaks) this.flush();
    else if (display !== "inline") this.text += " ";
    if (!FIELDS.has(el.localName)) this.children(el, style);
    else if (role === "button") this.text += nameOf(el, role);
    if (breaks) this.flush();
    else if (display !== "inline") this.text += " ";
  }

  named(el, role, style) {
    const name = labelOf(el, role);
    if (role === "iframe" && isChallengeFrame(el)) return this.add({ role: "captcha", name });
    if (role === "iframe") return this.add({ role, name, el });
    if (role === "img") return name && this.add({ role, name });
    if (role === "progressbar") return this.add({ role, name, value: valueOf(el, role) });
    if (role === "heading") {
      const level = Number(el.getAttribute("aria-level") ?? el.localName[1]) || 2;
      this.add({ role, name, states: [`level=${level}`] });
      if (!el.firstElementChild) return;
      return this.controlsIn(el, style);
    }
    const control = CONTROLS.has(role);
    this.add({ role, name, el, control, value: control ? valueOf(el, role) : "" });
    if (el.localName === "select") return this.options(el);
    if (control && !isRoomy(el, role)) return;
    if (control && role !== "listbox" && el.textContent.length <= LONGEST_LABEL) {
      return this.controlsIn(el, style);
    }
    this.depth++;
    this.children(el, style);
    this.flush();
    this.depth--;
  }

  /** The lines that some walking gives, taken aside. */
  aside(walk) {
    const { lines, inRow } = this;
    Object.assign(this, { lines: [], inRow: true });
    walk();
    this.flush();
    const taken = this.lines;
    Object.assign(this, { lines, inRow });
    return taken;
  }

  /** Only the controls under an element, whose name has already given its text. */
  controlsIn(el, style) {
    this.nested(this.aside(() => this.children(el, style)));
  }

  nested(lines) {
    this.depth++;
    for (const line of lines) {
      if (line.control || line.role === "iframe" || line.role === "option") {
        this.add(line);
      }
    }
    this.depth--;
  }

  options(select) {
    if (this.mode === "controls" && !this.find) return;
    const options = [...select.options];
    const all = this.find || this.root === select;
    this.depth++;
    for (const option of all ? options : options.slice(0, OPTIONS_SHOWN)) {
      const states = ["selected", "disabled"].filter((state) => option[state]);
      this.add({ role: "option", name: tidy(option.label), states });
    }
    const rest = all ? 0 : options.length - OPTIONS_SHOWN;
    if (rest > 0) this.add({ role: "text", name: `${rest} more: take a snapshot of this ref` });
    this.depth--;
  }

  row(el, style, underPointer) {
    this.flush();
    const inner = [];
    const cells = [];
    for (const cell of childrenOf(el)) {
      if (cell.nodeType !== Node.ELEMENT_NODE) continue;
      const lines = this.aside(() => this.element(cell, style.cursor === "pointer"));
      if (!lines.length && getComputedStyle(cell).display === "none") continue;
      inner.push(...lines);
      const read = lines.filter((line) => line.role !== "option" && line.depth === this.depth);
      const told = read.some((line) => REGIONS.has(line.role)) ? lines : read;
      cells.push(tidy(told.map((line) => line.value || line.name).join(" ")).replaceAll("|", "¦"));
      for (let span = 1; span < Math.min(cell.colSpan ?? 1, 30); span++) cells.push("");
    }
    const name = cells.join(" | ");
    if (cells.some(Boolean)) this.add({ role: "row", name });
    if (this.mode !== "text" && isClickable(el, style, underPointer)) {
      inner.unshift({ role: "clickable", name: labelOf(el, "clickable"), el, control: true });
    }
    this.nested(inner);
  }
}

/** Lines as [depth, role, name, key or null, states, value, row]. */
function outline(options, key) {
  const walk = new Walk(options);
  walk.root = key === null ? (document.body ?? document.documentElement) : bound(key);
  if (walk.root) walk.element(walk.root, false);
  if (options.mode === "text" && key !== null && FIELDS.has(walk.root.localName)) {
    walk.text += valueOf(walk.root, roleOf(walk.root));
  }
  walk.flush();
  const lines = walk.lines.map(({ depth, role, name, el, control, states, value }) => {
    const key = el ? bind(el, role, name) : null;
    const row = el ? bindings[key].rowShown : "";
    return [depth, role, name, key, control ? statesOf(el, role, name) : (states ?? []), value ?? "", row];
  });
  return { lines, more: walk.full, title: document.title, challenge: challenge() };
}
