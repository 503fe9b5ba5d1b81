// Review on a memory's page, the keys, and the start of the digest, whose code is in changes.js.
import { dayLabel, dayOfIso } from "./days.js";
import { loadFiles } from "./digest-files.js";
import { element, isTyping, onEachPage } from "./dom.js";
import { root } from "./loader.js";
import { button, covers, markOf, paintButton, setMarks, store, warning } from "./marks.js";
import { onStored } from "./stored.js";

const isMarked = (file) => covers(markOf(file.key), file);

function memoryView(place) {
  const { amKey: key, amPrint: print, amWords: words } = place.closest(".am-controls").dataset;
  const file = { key, print, words };
  const status = element("span", { role: "status" });
  const mark = button("", toggle);
  const next = button("Next unreviewed", () => step(1));
  next.title = "Next (j), previous (k)";
  place.replaceChildren(status, mark, next);
  place.hidden = false;
  let undo = [{ key, prints: [] }];

  const unfold = () => place.closest("details")?.setAttribute("open", "");

  function toggle() {
    unfold();
    if (isMarked(file)) setMarks(undo);
    else undo = setMarks([{ key, prints: [print], words, date: Number(place.dataset.amChanged) }]);
  }

  async function step(direction) {
    unfold();
    const all = await loadFiles();
    if (!all) {
      status.textContent = "The list could not be loaded. Try again.";
      return;
    }
    const queue = [...all.values()].filter(({ type, url }) => url && type !== "index");
    if (direction < 0) queue.reverse();
    const at = queue.findIndex((other) => other.key === key);
    const others = [...queue.slice(at + 1), ...queue.slice(0, Math.max(at, 0))];
    const found = others.find((other) => !other.isConfirmed && !isMarked(other));
    if (found) location.assign(root + found.url);
    else status.textContent = "Nothing else is unreviewed.";
  }

  function paint() {
    paintButton(mark, isMarked(file));
    status.textContent = warning();
  }
  return { paint, step, mark: toggle };
}

// Instant navigation brings a page without a new entry in `performance`.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
let isReturn = arrival?.type !== "navigate";
addEventListener("popstate", () => {
  isReturn = true;
});

let view;
async function onPage() {
  const wasReturn = isReturn;
  isReturn = false;
  view = null;
  for (const time of document.querySelectorAll(":is(.am-history, .am-facts, .am-row__facts) time[datetime*=T]")) {
    time.textContent = dayLabel(dayOfIso(time.getAttribute("datetime")));
  }
  const place = document.querySelector(".am-review");
  const list = document.querySelector("[data-am-changes]");
  if (!place && !list) return;
  store.read();
  if (list) {
    const [digest, files] = await Promise.all([import("./changes.js"), loadFiles()]).catch(() => []);
    if (!files || !list.isConnected) return; // the list reads as it does without scripts
    view = digest.digestView(list, files, wasReturn);
  } else {
    view = memoryView(place);
    view.paint();
  }
}

addEventListener("keydown", (event) => {
  const typing = isTyping(event, "input:not([type=checkbox]), textarea, select, dialog *");
  if (!view || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") view.step(event.key === "j" ? 1 : -1);
  else if (event.key === "r" && !event.repeat) view.mark();
  else return;
  event.preventDefault();
});

onStored(() => {
  store.read();
  view?.paint();
});
onEachPage(onPage);
