// The page's check of its own seal and chain. It follows report/seal.py and ledger/chain.py.
const STATEMENT = "application/vnd.in-toto+json";
const RECEIPT = "application/vnd.tieout.receipt.v1+json";
const HIDDEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;

class Altered extends Error {}
class Unable extends Error {}

const bytes = (text) => new TextEncoder().encode(text);
const textOf = (data) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data);
const joined = (first, second) => Uint8Array.from([...first, ...second]);
const sha256 = async (data) => new Uint8Array(await crypto.subtle.digest("SHA-256", data));
const hex = (data) => Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("");
const digest = async (text) => hex(await sha256(bytes(text)));
const visible = (text) =>
  text.replace(HIDDEN, (found) => "\\u" + found.charCodeAt(0).toString(16).padStart(4, "0"));

function require(holds, problem) {
  if (!holds) throw new Altered(problem);
}

function decode(base64) {
  const binary = atob(base64);
  require(btoa(binary) === base64, "A signed value is not canonical base64.");
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

function canonical(value) {
  const sorted = (item) => Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify(value, (_, item) => (item?.constructor === Object ? sorted(item) : item));
}

function slot(id, what) {
  const found = document.querySelectorAll(`[id="${id}"]`);
  require(found.length === 1, `The page does not have exactly one ${what}.`);
  return found[0].textContent;
}

async function publicKey({ ed25519 }) {
  const raw = decode(ed25519);
  const fingerprint = await sha256(joined(bytes("\0\0\0\x0bssh-ed25519\0\0\0\x20"), raw));
  const id = "SHA256:" + btoa(String.fromCharCode(...fingerprint)).replace(/=+$/, "");
  return { id, key: await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]) };
}

async function checkSignature(type, payload, { keyid, sig }, keys, what) {
  const signer = keys.find(({ id }) => id === keyid);
  const signed = joined(bytes(`DSSEv1 ${type.length} ${type} ${payload.length} `), payload);
  const holds = signer && (await crypto.subtle.verify("Ed25519", signer.key, decode(sig), signed));
  require(holds, `${what} does not match its signature.`);
}

async function openSeal() {
  const text = textOf(decode(slot("tieout-seal", "seal")));
  const [{ payload, signatures: [{ keyid, sig }] }] = JSON.parse(text);
  const envelope = { payload, payloadType: STATEMENT, signatures: [{ keyid, sig }] };
  require(text === canonical([envelope]), "The seal is not in its canonical form.");
  const claims = JSON.parse(textOf(decode(payload))).predicate;
  const signer = await publicKey(claims.signer);
  await checkSignature(STATEMENT, decode(payload), { keyid, sig }, [signer], "The seal");
  return { ...claims, keyid };
}

async function openChain(claims) {
  const text = slot("tieout-chain", "chain");
  const keys = await Promise.all(claims.receipt_keys.map(publicKey));
  const events = [];
  let head = "0".repeat(64);
  for (const link of JSON.parse(text)) {
    const header = JSON.parse(link.header);
    const seq = events.length + 1;
    const follows = header.run === claims.run && header.seq === seq && header.previous === head;
    require(follows, `Event ${seq} does not follow from the event before it.`);
    if (link.payload !== null) {
      const matches = (await digest(link.salt + link.payload)) === header.digest;
      require(matches, `The content of event ${seq} does not match its digest.`);
    }
    const event = JSON.parse(link.payload);
    if (event && header.type === "call.settled") {
      const what = `The receipt in event ${seq}`;
      require(event.receipt.run === claims.run && event.receipt.head === head, `${what} is misplaced.`);
      await checkSignature(RECEIPT, bytes(canonical(event.receipt)), event.signature, keys, what);
    }
    events.push(event);
    head = await digest(link.header);
  }
  const count = `The chain has ${events.length} events, but ${claims.events} were signed.`;
  require(events.length === claims.events, count);
  require(head === claims.head, "The last event is not the one that was signed.");
  require((await digest(text)) === claims.chain, "The chain's text is not what was sealed.");
  return events;
}

// Draw the conclusion and the figures from the sealed data, and object if they were shown otherwise.
function drawFromSeal(claims, events) {
  let differed = false;
  for (const place of document.querySelectorAll("[data-event], [data-claim]")) {
    const { event, field, claim, number } = place.dataset;
    const sealed = claim ? claims[claim] : field.split(".").reduce((at, key) => at[key], events[event - 1]);
    const shown = place.textContent;
    const digits = (shown.startsWith("−") ? "-" : "") + shown.match(/[\d,.]+/)?.[0].replaceAll(",", "");
    if ((number === undefined ? shown : digits) !== visible(sealed)) {
      place.textContent = visible(sealed);
      differed = true;
    }
  }
  require(!differed, "The page's text differed from the sealed data, which is shown in its place.");
}

function show(state, verdict, detail) {
  document.documentElement.dataset.check = state;
  document.querySelector("#check strong").textContent = verdict;
  document.querySelector("#check span").textContent = detail;
}

addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
});

try {
  if (!crypto.subtle) throw new Unable();
  const claims = await openSeal();
  drawFromSeal(claims, await openChain(claims));
  show("intact", "✓ Seal and chain intact.", "Only “tieout verify” can vouch for the rest of this page and for its signer.");
} catch (error) {
  if (error instanceof Unable || error.name === "NotSupportedError") {
    show("unchecked", "Not checked in this page.", "This browser cannot check Ed25519 here. Run “tieout verify” on the file.");
  } else {
    const problem = error instanceof Altered ? error.message : "Its seal or chain cannot be read.";
    show("altered", "✕ Altered. Do not rely on this report.", problem);
  }
}
