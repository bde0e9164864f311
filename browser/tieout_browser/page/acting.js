// Acting on a bound element. Each check is made in the same task as the act that it guards.

const SET_WHOLE = words("date time datetime-local month week color range");
const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]];

/** A sandbox without scripts runs no timer or listener, not even ours. Nor can it change itself. */
const SCRIPTLESS = matchMedia("(scripting: none)").matches;

/** The click under way: {key, pressed, refusal, over}. A null key means "not in this frame". */
let shot = null;
let downloadAsked = false;

function usable(key) {
  const el = bound(key);
  if (!isShown(el) && getComputedStyle(el).display !== "contents") {
    throw new Refusal("not_visible", "it is hidden");
  }
  if (isDisabled(el)) throw new Refusal("disabled", "it is disabled");
  const asked = challenge(el);
  if (asked && !describe(key).plainLink) throw new Refusal("needs_human", asked);
  navigation?.addEventListener("navigate", noteDownload);
  return el;
}

function noteDownload(event) {
  downloadAsked ||= event.downloadRequest !== null;
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/** Whether a click on `hit` is a click on `el`, and not on another control inside it. */
function reaches(hit, el) {
  for (let node = hit; node; node = parentOf(node)) {
    if (node === el || (node.localName === "label" && node.control === el)) return true;
    const own = plain(node).matches("a[href], button, input, select, textarea, iframe, [role=button]");
    if (own && !isWrapper(el, node)) return false;
    if (!own && latest.get(node)?.role === "clickable" && !isWrapper(el, node)) return false;
  }
  // Text that is slotted into a control is hit as the control's host.
  return hit !== null && hit === el.getRootNode().host && el.querySelector("slot") !== null;
}

/** Whether the two are one control, as a tab and the link that fills it are. */
const isWrapper = (el, inner) =>
  holds(el, inner) && !FIELDS.has(inner.localName) && nameOf(el, "button") === nameOf(inner, "button");

function coveredBy(hit) {
  if (!hit) return new Refusal("not_visible", "it cannot be scrolled into view");
  const text = tidy(contentOf(hit)).split(" ").slice(0, 12).join(" ");
  return new Refusal("covered", `it is covered by <${hit.localName}>${text ? ` "${text}"` : ""}`);
}

function boxesOf(el) {
  const sized = (rects) => [...rects].filter((box) => box.width > 0 && box.height > 0);
  const own = sized(el.getClientRects());
  if (own.length) return own;
  const range = new Range();
  range.selectNodeContents(el);
  return sized(range.getClientRects());
}

function freeSpot(el) {
  let cover = null;
  for (const face of [el, ...(el.localName === "input" ? (el.labels ?? []) : [])]) {
    for (const box of boxesOf(face)) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right <= left || bottom <= top) continue;
      for (const [across, down] of SPOTS) {
        const point = [left + (right - left) * across, top + (bottom - top) * down];
        const hit = elementAt(...point);
        if (reaches(hit, el)) return { point };
        cover ??= hit;
      }
    }
  }
  return { cover };
}

function expose(el, centre) {
  let spot = centre ? {} : freeSpot(el);
  for (const block of ["center", "end", "start"]) {
    if (spot.point) break;
    el.scrollIntoView({ block, inline: "center", behavior: "instant" });
    spot = freeSpot(el);
  }
  if (!spot.point) throw coveredBy(spot.cover);
  return spot.point;
}

/** The page can change between aiming and the press, so the press itself is checked. */
function guard(event) {
  if (!shot || shot.over || !event.isTrusted) return;
  const hit = event.composedPath()[0];
  const el = shot.key === null ? null : bindings[shot.key].node.deref();
  if (!shot.pressed) {
    shot.pressed = true;
    const change = shot.key === null ? "" : changeIn(bindings[shot.key]);
    if (change) shot.refusal = new Refusal("stale_ref", change);
    else if (!el || !reaches(hit, el)) shot.refusal = coveredBy(hit);
  }
  if (shot.refusal || !(reaches(hit, el) || holds(hit, el))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  shot.over = event.type === "click";
}

function arm(key) {
  shot = { key };
  for (const type of POINTER_EVENTS) addEventListener(type, guard, true);
}

function aim(key, press) {
  const el = usable(key);
  const scheme = el.closest("a[href]") && bindings[key].destination.split(":")[0];
  if (press && scheme && !/^(https?|javascript|blob|data)$/.test(scheme)) {
    throw new Refusal("blocked", `it is a ${scheme}: link, and only http and https open`);
  }
  const point = expose(el, window !== top);
  if (press) arm(key);
  return point;
}

function contentOrigin(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  const left = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const top = box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return [left, top, scale];
}

/** A point in a frame, as a point in the document that holds the frame. */
async function through(key, [x, y], press) {
  const frame = bindings[key].node.deref();
  if (!frame?.isConnected) throw new Refusal("stale_ref", "its frame is no longer on the page");
  // The browser routes a click to another process by what was last drawn.
  await drawn();
  const [left, top, scale] = contentOrigin(frame);
  const point = [left + x * scale, top + y * scale];
  const hit = elementAt(...point);
  if (hit !== frame) throw coveredBy(hit);
  if (press) arm(null);
  return point;
}

function drawn() {
  if (SCRIPTLESS) return null;
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => resolve()));
    setTimeout(resolve, 250); // A frame that is out of sight is never drawn.
  });
}

/** Lets the tasks that an action queued run, then says what came of it. */
async function aftermath() {
  const { pressed = SCRIPTLESS, refusal = null } = shot ?? {};
  shot = null;
  if (!SCRIPTLESS) await new Promise((resolve) => setTimeout(resolve));
  const download = downloadAsked;
  downloadAsked = false;
  return { pressed, refusal, download, challenge: challenge() };
}

function focus(key) {
  const el = usable(key);
  expose(el, false);
  el.focus();
  bound(key); // A focus handler may have changed it.
  if (!holds(el, el.getRootNode().activeElement)) {
    throw new Refusal("unsuitable", "it does not take the keyboard's focus");
  }
  return el;
}

function announce(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Returns whether the field now holds exactly that text. */
function fill(key, text, secretOrigin) {
  const field = bound(key);
  const typed = field.matches("textarea, input") && !/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[field.type]);
  if (!typed && !field.isContentEditable) throw new Refusal("unsuitable", "it is not a text field");
  if (secretOrigin && secretOrigin !== origin) throw new Refusal("stale_ref", "its site has changed");
  isPassword(field);
  const el = focus(key);
  if (el.readOnly) throw new Refusal("disabled", "it is read-only");
  if (SET_WHOLE.has(el.type) || el.type === "number") {
    const trial = el.cloneNode();
    trial.value = text;
    if (trial.value !== text) throw new Refusal("unsuitable", `that is not a valid ${el.type} for it`);
  }
  if (SET_WHOLE.has(el.type)) {
    el.value = text;
    announce(el);
  } else {
    if (typed) el.select();
    else getSelection().selectAllChildren(el);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
  return typed ? el.value === text : tidy(el.innerText) === tidy(text);
}

function select(key, wanted) {
  if (bound(key).localName !== "select") {
    throw new Refusal("unsuitable", "it is not a native list, so click it and then its option");
  }
  const el = focus(key);
  if (wanted.length > 1 && !el.multiple) throw new Refusal("unsuitable", "it takes one option");
  const options = [...el.options];
  const chosen = wanted.map((text) => {
    const byLabel = options.filter((option) => tidy(option.label) === tidy(text));
    const found = byLabel.length ? byLabel : options.filter((option) => option.value === text);
    if (new Set(found.map((option) => option.value)).size > 1) {
      throw new Refusal("unsuitable", `it has ${found.length} options "${text}"`);
    }
    if (!found.length) {
      const some = options.slice(0, OPTIONS_SHOWN).map((option) => `"${tidy(option.label)}"`);
      throw new Refusal("unsuitable", `it has no option "${text}", but has ${some.join(", ")}`);
    }
    if (found[0].matches(":disabled")) throw new Refusal("disabled", `"${text}" is disabled`);
    return found[0];
  });
  for (const option of options) option.selected = chosen.includes(option);
  announce(el);
}

function attach(key, files) {
  const el = standsFor(usable(key));
  if (files.length > 1 && !el.multiple) throw new Refusal("unsuitable", "it takes one file");
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    transfer.items.add(new File([bytes], name, { type }));
  }
  el.files = transfer.files;
  announce(el);
}

/** Refuses a key that would go to a challenge. Returns what has the focus. */
function beforeKey() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  const asked = el && challenge(el);
  if (asked) throw new Refusal("needs_human", asked);
  navigation?.addEventListener("navigate", noteDownload);
  if (!el || el === document.body) return null;
  const role = roleOf(el) || "clickable";
  const value = FIELDS.has(el.localName) && !isPrivate(el) ? el.value : "";
  return { key: bind(el, role, labelOf(el, role)), frame: role === "iframe", value };
}

function scroller(from) {
  const scrolls = (el) =>
    (el.scrollHeight > el.clientHeight || el.scrollWidth > el.clientWidth) &&
    /auto|scroll/.test(getComputedStyle(el).overflow);
  const page = document.scrollingElement ?? document.documentElement;
  if (!from && page.scrollHeight > page.clientHeight) return page;
  let el = from ?? elementAt(innerWidth / 2, innerHeight / 2);
  while (el && !scrolls(el)) el = parentOf(el);
  return el ?? page;
}

async function scroll(key, direction, pixels) {
  const el = key === null ? null : bound(key);
  const box = scroller(el);
  if (direction) {
    const step = pixels ?? box.clientHeight * 0.9;
    const end = box.scrollHeight;
    const [left, top] = {
      up: [0, -step], down: [0, step], left: [-step, 0], right: [step, 0], top: [0, -end], bottom: [0, end],
    }[direction];
    box.scrollBy({ left, top, behavior: "instant" });
  } else {
    el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }
  await drawn();
  return [Math.round(box.scrollTop), box.scrollHeight - box.clientHeight];
}
