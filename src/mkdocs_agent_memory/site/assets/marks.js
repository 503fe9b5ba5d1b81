// Review marks. Each names the text that was reviewed, and the time of the change that made it.
import { element } from "./dom.js";
import { Stored } from "./stored.js";

export const store = new Stored("reviewed", ["marks", "dates", "words", "seen"]);

/**
 * `prints` is empty if there is no mark. `words` is a fingerprint that ignores spacing. `seen` has
 * the later changes that were reviewed while an earlier one was not.
 * @typedef {{key: string, prints: string[], date?: number, words?: string, seen?: string[]}} Mark
 */

const listOf = (value) => (Array.isArray(value) ? value : []);

/** @returns {Mark} */
export function markOf(key) {
  const { marks, dates, words, seen } = store.maps;
  return { key, prints: listOf(marks.get(key)), date: dates.get(key), words: words.get(key), seen: listOf(seen.get(key)) };
}

/** Whether a mark is about a file's present text, however that is spaced. */
export const covers = (mark, { print, words }) => mark.prints.includes(print) || (mark.prints.length > 0 && mark.words === words);

/**
 * Replaces the marks of these keys, so that a text that comes back is reviewed again.
 * @param {Mark[]} list
 * @returns The marks that undo this.
 */
export function setMarks(list) {
  const before = list.map(({ key }) => markOf(key));
  store.update((maps) => {
    for (const { key, prints, date, words, seen } of list) {
      const values = { marks: prints.length && prints, dates: date, words, seen: seen?.length && seen };
      for (const [name, value] of Object.entries(values)) {
        if (value) maps[name].set(key, value);
        else maps[name].delete(key);
      }
    }
  });
  return before;
}

export const warning = () => (store.isKept ? "" : " This browser cannot keep the marks.");

export const button = (label, onclick) => element("button", { type: "button", class: "am-mark", onclick }, label);

export function paintButton(mark, isReviewed, isConfirmed = false) {
  const own = isReviewed ? ["✓ Reviewed", "Take the mark back (r)"] : ["Mark reviewed", "Until its text changes (r)"];
  [mark.textContent, mark.title] = isConfirmed ? ["✓ Confirmed", "The team has marked this text as ok"] : own;
  mark.disabled = isConfirmed;
  mark.toggleAttribute("data-reviewed", isReviewed);
}
