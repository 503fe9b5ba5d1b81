// Gives a field its text, caret and focus back after a reload, which `serve` may start at any key.
import { recall, remember } from "./stored.js";

const FIELDS = '[class*="am-"] :is(input[type=search], textarea), .md-search__input';
const CATCH_KEYS_FOR = 5000;

const nameOf = (field) =>
  [location.pathname, field.closest("[data-am-key]")?.dataset.amKey, Boolean(field.closest("dialog")), field.name, field.ariaLabel].join();
// The search dialog has its box before the code that fills it in.
const isReady = (field) => field.offsetParent && !field.closest("dialog:not(:has(select))");

function save() {
  const field = /** @type {HTMLInputElement} */ (document.activeElement);
  if (!field?.matches(FIELDS)) return;
  remember("typing", { name: nameOf(field), value: field.value, start: field.selectionStart, end: field.selectionEnd });
}

/** Waits for the field, which a script may have yet to make, unless the reader turns to something else. */
function restore({ name, value, start, end }) {
  const waiting = new AbortController();
  const options = { capture: true, signal: waiting.signal };
  const observer = new MutationObserver(look);
  let typed = "";

  function stop() {
    waiting.abort();
    observer.disconnect();
    remember("typing", null);
  }

  function look() {
    const fields = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(FIELDS));
    const field = [...fields].find((one) => nameOf(one) === name && isReady(one));
    if (!field) return;
    stop();
    const shown = field.value;
    field.focus({ preventScroll: true });
    field.value = value;
    field.setSelectionRange(start, end);
    if (typed) field.setRangeText(typed, start, end, "end");
    if (field.value !== shown) field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Until then, letters would be shortcuts: `r` would mark a row.
  const since = performance.now();
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || ["Shift", "Backspace"].includes(event.key)) return;
    if (event.key.length > 1 || event.timeStamp - since > CATCH_KEYS_FOR) return stop();
    typed += event.key;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("keydown", onKey, options);
  addEventListener("pointerdown", stop, options);
  observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "open"] });
  queueMicrotask(look); // after the other scripts have filled their fields
}

export function resumeTyping() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const saved = recall("typing");
  if (saved && arrival?.type === "reload") restore(saved);
  else if (saved) remember("typing", null);
  addEventListener("pagehide", save);
}
