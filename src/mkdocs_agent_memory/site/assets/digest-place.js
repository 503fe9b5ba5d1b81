// The reviewer's place in the digest, which a reload and Back return to.
import { recall, remember } from "./stored.js";

const here = () => location.pathname + location.search;
const keyOf = (row) => row.dataset.amKey;
const folds = (row) => [...row.querySelectorAll("details")];

/** @param {HTMLElement[]} rows Those on the page. */
export function savePlace(rows) {
  const first = rows.findIndex((row) => row.getBoundingClientRect().bottom > 0);
  const focused = rows.findIndex((row) => row.contains(document.activeElement));
  const from = (at) => (at < 0 ? [] : rows.slice(at).map(keyOf));
  const open = rows.map((row) => [keyOf(row), folds(row).map((fold) => fold.open)]);
  const top = rows[first]?.getBoundingClientRect().top;
  // Rows may be reviewed and gone by then, so those that follow stand in for them.
  const seen = top > 0 && first === 0 ? [] : from(first);
  remember("place", { url: here(), shown: rows.length, scroll: scrollY, top, seen, focused: from(focused), open });
}

export function savedPlace() {
  const place = recall("place");
  return place?.url === here() ? place : null;
}

/** @param {HTMLElement[]} rows */
export function restorePlace(rows, { scroll, top, seen, focused, open }) {
  const byKey = new Map(rows.map((row) => [keyOf(row), row]));
  const firstOf = (keys) => byKey.get(keys.find((key) => byKey.has(key)));
  for (const [key, states] of open.filter(([key]) => byKey.has(key))) {
    for (const [at, fold] of folds(byKey.get(key)).entries()) fold.open = Boolean(states[at]);
  }
  const active = firstOf(focused);
  if (!active?.contains(document.activeElement)) active?.focus({ preventScroll: true });
  const row = firstOf(seen);
  const wanted = row && keyOf(row) === seen[0] ? top : Math.max(top, 80);
  scrollTo({ top: row ? scrollY + row.getBoundingClientRect().top - wanted : scroll, behavior: "instant" });
}
