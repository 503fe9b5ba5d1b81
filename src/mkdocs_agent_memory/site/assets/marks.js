// Review marks. Each names the text that was reviewed, and the time of the change that made it.
import { element } from "./dom.js";
import { Stored } from "./stored.js";

export const store = new Stored("reviewed", ["marks", "dates"]);

/** @returns {{key: string, prints: string[], date?: number}} With no prints if there is no mark. */
export function markOf(key) {
  const prints = store.maps.marks.get(key);
  return { key, prints: Array.isArray(prints) ? prints : [], date: store.maps.dates.get(key) };
}

/**
 * Replaces the marks of these keys, so that a text that comes back is reviewed again.
 * @param {{key: string, prints: string[], date?: number}[]} list
 * @returns The marks that undo this.
 */
export function setMarks(list) {
  const before = list.map(({ key }) => markOf(key));
  store.update(({ marks, dates }) => {
    for (const { key, prints, date } of list) {
      if (prints.length) marks.set(key, prints);
      else marks.delete(key);
      dates.set(key, date); // JSON leaves out what is undefined
    }
  });
  return before;
}

export const warning = () => (store.isKept ? "" : " This browser cannot keep the marks.");

export const button = (label, onclick) => element("button", { type: "button", class: "am-mark", onclick }, label);

export function paintButton(mark, isReviewed) {
  mark.textContent = isReviewed ? "✓ Reviewed" : "Mark reviewed";
  mark.title = isReviewed ? "Take the mark back (r)" : "Until its text changes (r)";
  mark.toggleAttribute("data-reviewed", isReviewed);
}
