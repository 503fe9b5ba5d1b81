// Counting and matching words, the same in every filter.
import { fold } from "./search-words.js";

export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

const bare = (text) => fold(text).toLowerCase();

/** A test of whether a text holds every typed word, whatever their case and accents. */
export function matcher(typed) {
  const words = bare(typed).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => bare(text).includes(word));
}
