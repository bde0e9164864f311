// What a screenshot must cover, and the calls that the host can make.

const corners = (box) => [box.left, box.top, box.right, box.bottom];

/** All the text that could be drawn, for the host to search. It sends no secret that is not here. */
function drawable() {
  const parts = [document.documentElement?.textContent ?? ""];
  for (const el of everyElement()) {
    if (el.shadowRoot) parts.push(el.shadowRoot.textContent);
    parts.push(ownWords(el));
  }
  return parts.join("\n");
}

function ownWords(el) {
  el = plain(el);
  const value = FIELDS.has(el.localName) ? el.value : "";
  return value + (el.getAttribute("placeholder") ?? "") + (el.getAttribute("alt") ?? "");
}

/** The boxes of private fields and of the given texts, and the frames to look into. */
function sensitive(texts) {
  const has = (text) => texts.some((secret) => text.includes(secret));
  const boxes = [];
  const frames = [];
  for (const el of everyElement()) {
    if (TAG_ROLES[el.localName] === "iframe" && isShown(el)) {
      frames.push([bind(el, "iframe", labelOf(el, "iframe")), ...contentOrigin(el)]);
    }
    let covers = el.localName === "input" && el.value !== "" && isPrivate(el);
    if (texts.length && !covers) {
      const root = el.shadowRoot ?? plain(el);
      const inChildren = [...root.children].some((child) => has(child.textContent));
      const direct = [...root.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && has(node.data));
      covers = has(ownWords(el)) || direct || (!inChildren && has(root.textContent));
    }
    if (!covers) continue;
    const range = new Range();
    range.selectNodeContents(el.shadowRoot ?? el); // Text can overflow its element.
    boxes.push(...[...el.getClientRects(), ...range.getClientRects()].map(corners));
  }
  return { boxes, frames, scroll: [scrollX, scrollY] };
}

const calls = {
  outline, describe, aim, through, aftermath, fill, select, attach, beforeKey, scroll, drawn,
  drawable, sensitive,
  focus: (key) => void focus(key),
  challenge: () => challenge(),
  checked: (key) => isChecked(bindings[key].node.deref() ?? document.documentElement),
  box: (key) => corners(bound(key).getBoundingClientRect()),
  reveal: (key) => void bound(key).scrollIntoViewIfNeeded(true),
};

return {
  /** One string each way, which crosses the driver far faster than a tree of values does. */
  async call(name, args) {
    try {
      return JSON.stringify({ value: await calls[name](...JSON.parse(args)) });
    } catch (refusal) {
      if (refusal instanceof Refusal) return JSON.stringify({ refusal });
      throw refusal;
    }
  },
  element: (key) => bindings[key].node.deref(),
  hear: (...elements) => elements.forEach((el) => listening.add(el)),
};
