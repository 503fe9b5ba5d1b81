// Counting and matching words, the same in every filter.

export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** A test of whether a text holds every typed word, whatever their case and accents. */
export function matcher(typed) {
  const words = fold(typed).split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => fold(text).includes(word));
}
