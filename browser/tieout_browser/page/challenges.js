// Prompts that are meant for a person. SIGNS is challenges.toml.

const pattern = (alternatives) => new RegExp(alternatives.join("|"), "i");
const CAPTCHA_FRAME = pattern(SIGNS.captcha.frames);
const CAPTCHA_FIELD = pattern(SIGNS.captcha.fields);
const CODE_FIELD = pattern(SIGNS.code.fields);
const PROMPT = pattern(SIGNS.prompt.phrases);
const WIDGETS = SIGNS.captcha.widgets.join(",");
const ANSWERS = SIGNS.captcha.answers.join(",");

function wordsOn(field) {
  const names = `${field.name} ${field.id}`.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ");
  return `${names} ${nameOf(field, "textbox")}`;
}

const isTyped = (el) => el.localName === "input" && /^(text|tel|number|password)$/.test(el.type);

function asksForCode(el) {
  return isTyped(el) && (el.autocomplete === "one-time-code" || CODE_FIELD.test(wordsOn(el)));
}

function isChallengeFrame(el) {
  return CAPTCHA_FRAME.test(`${el.src} ${el.title}`);
}

function challengeAt(el) {
  if (el.localName === "input") {
    if (asksForCode(el)) return "a one-time code";
    const answers = isTyped(el) || el.type === "checkbox";
    return answers && !el.checked && CAPTCHA_FIELD.test(wordsOn(el)) ? "a CAPTCHA" : "";
  }
  if (el.localName === "iframe" ? !isChallengeFrame(el) : !el.matches(WIDGETS)) return "";
  // The invisible kind asks nothing of anyone, and a solved one has left its answer.
  if (/size=invisible/.test(el.src ?? "") || el.dataset.size === "invisible") return "";
  if (el.localName === "button") return "";
  return [...document.querySelectorAll(ANSWERS)].some((field) => field.value) ? "" : "a CAPTCHA";
}

/** What the page asks of a person. With an element: what stands in the way of using it. */
function challenge(target) {
  const candidates = [...document.querySelectorAll(`input, iframe, ${WIDGETS}`)];
  for (const el of target ? [target, ...candidates] : candidates) {
    const form = el.closest("form");
    if (target && form && !holds(form, target)) continue;
    const asked = challengeAt(el);
    if (asked && isShown(el)) return asked;
  }
  // An article may speak of such prompts, but a page that is one has little else on it.
  if (!document.body || document.all[SIGNS.prompt.most_elements]) return "";
  if (!PROMPT.test(document.body.textContent)) return "";
  const text = document.body.innerText;
  const asks = text.length < SIGNS.prompt.most_characters && PROMPT.test(text);
  const solved = [...document.querySelectorAll(ANSWERS)].some((field) => field.value);
  return asks && !solved ? "a check that only a person can pass" : "";
}
