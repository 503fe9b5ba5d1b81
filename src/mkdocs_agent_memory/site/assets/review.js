// Review marks, and stepping through the unreviewed. The list's own code is in changes.js.
import { element, isTyping, onEachPage } from "./dom.js";
import { load, mount, root } from "./loader.js";

const VERSION = 1;
// Sites that take turns at one address may hold one key with different texts.
const PRINTS_KEPT = 3;
const item = `agent-memory:reviewed:${new URL(mount).pathname}`;

let marks = new Map();
let isStored = true;

function read() {
  let stored;
  try {
    stored = JSON.parse(localStorage.getItem(item));
  } catch {
    return;
  }
  // A newer release's marks are left alone.
  if (stored?.version > VERSION) isStored = false;
  if (!isStored) return;
  marks = new Map(Object.entries(stored?.marks ?? {}).filter(([, v]) => Array.isArray(v)));
}

function write() {
  try {
    const value = JSON.stringify({ version: VERSION, marks: Object.fromEntries(marks) });
    if (isStored) localStorage.setItem(item, value);
  } catch {
    isStored = false;
  }
}

export const isMarked = (key, print) => marks.get(key)?.includes(print) ?? false;
export const warning = () => (isStored ? "" : " This browser cannot keep the marks.");
export function setMarks(subjects, isReviewed) {
  read(); // another tab may have written
  for (const [key, print] of subjects) {
    const others = (marks.get(key) ?? []).filter((one) => one !== print);
    const prints = isReviewed ? [print, ...others].slice(0, PRINTS_KEPT) : others;
    if (prints.length) marks.set(key, prints);
    else marks.delete(key);
  }
  write();
  view?.paint();
}

export const subjectOf = ({ dataset }) => [dataset.amKey, dataset.amPrint];
export function toggle(place) {
  const subject = subjectOf(place);
  setMarks([subject], !isMarked(...subject));
}

const loadQueue = () => load(`${mount}changes/queue.js`);

export const markButton = (label, onclick) => element("button", { type: "button", class: "am-mark", onclick }, label);

export function paintButton(button, isReviewed) {
  button.textContent = isReviewed ? "✓ Reviewed" : "Mark reviewed";
  button.title = isReviewed ? "Take the mark back (r)" : "Until its text changes (r)";
  button.toggleAttribute("data-reviewed", isReviewed);
}

function memoryView(place) {
  const status = element("span", { role: "status" });
  const mark = markButton("", () => toggle(place));
  const next = markButton("Next unreviewed", () => step(1));
  next.title = "Next (j), previous (k)";
  place.replaceChildren(status, mark, next);
  place.hidden = false;

  async function step(direction) {
    const all = await loadQueue().catch(() => null);
    if (!all) {
      status.textContent = "The list could not be loaded. Try again.";
      return;
    }
    const queue = all.filter(([, , url]) => url);
    if (direction < 0) queue.reverse();
    const at = queue.findIndex(([key]) => key === place.dataset.amKey);
    const others = [...queue.slice(at + 1), ...queue.slice(0, Math.max(at, 0))];
    const found = others.find(([key, print]) => !isMarked(key, print));
    if (found) location.assign(root + found[2]);
    else status.textContent = "Nothing else is unreviewed.";
  }

  function paint() {
    paintButton(mark, isMarked(...subjectOf(place)));
    status.textContent = warning();
  }
  return { paint, step, mark: () => toggle(place) };
}

let view;
async function onPage() {
  view = null;
  const place = document.querySelector(".am-review");
  const list = document.querySelector("[data-am-changes]");
  if (!place && !list) return;
  read();
  if (list) {
    const loaded = await Promise.all([import("./changes.js"), loadQueue()]).catch(() => null);
    if (!loaded || !list.isConnected) return; // the list reads as it does without scripts
    const [{ listView }, queue] = loaded;
    view = listView(list, queue);
  } else view = memoryView(place);
  view.paint();
}

addEventListener("keydown", (event) => {
  const typing = isTyping(event, "input:not([type=checkbox]), textarea, select, dialog *");
  if (!view || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") view.step(event.key === "j" ? 1 : -1);
  else if (event.key === "r" && !event.repeat) view.mark();
  else return;
  event.preventDefault();
});

function refresh() {
  read();
  view?.paint();
}
addEventListener("storage", refresh);
addEventListener("pageshow", refresh);
onEachPage(onPage);
