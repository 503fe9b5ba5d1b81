// What a hit shows of a page: the passage that matched, as search/ranking.py chooses it, with marks.
import { EXACT, exactWords, split, UNSPACED, whole } from "./search-words.js";

const LENGTH = 190;
const LEAD = 45;
const PASSAGE = 80;
const WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}\\p{Cf}]){1,200}`;
const LEADING_SIGN = "(?:(?<![\\p{L}\\p{N}_.+#-])(?:--?|__|[.$@])(?=[A-Za-z]))";
const PIECE = new RegExp(`(?=([${UNSPACED}]{1,2})).|${LEADING_SIGN}?${WORD}(?:[_.-]{1,2}${WORD}){0,20}(?:\\+\\+|(?<=\\b[A-Za-z])#)?`, "gu");
const BARE_BLOCK_END = /(?<=[^\s.:;,!?。！？])\n(?=.)/g;

/** Returns a function from a text to its matches, each as {start, end, number} of the query's word. */
export function matcher(wanted) {
  const numbers = new Map(wanted.flatMap((one, number) => one.forms.map((form) => [form, form.startsWith(EXACT) ? ~number : number])));
  const known = new Map();
  const numbersOf = (piece) => {
    if (!known.has(piece)) {
      const words = [...split(piece).flatMap((parts) => [whole(parts), ...parts]), ...exactWords(piece)];
      known.set(piece, words.filter((word) => numbers.has(word)).map((word) => numbers.get(word)));
    }
    return known.get(piece);
  };
  return (text) =>
    [...(numbers.size ? text.matchAll(PIECE) : [])].flatMap(({ 0: piece, 1: pair, index: start }) => {
      const matched = pair && numbersOf(pair).length ? pair : piece;
      return numbersOf(matched).map((number) => ({ start, end: start + matched.length, number }));
    });
}

/** A stretch of a text as runs that alternate between plain and marked, starting with plain. */
export function runs(text, matches, from = 0, to = text.length) {
  const cuts = [from];
  for (const { start, end } of matches) {
    if (start < from || start >= to) continue;
    if (cuts.length > 1 && start <= cuts.at(-1)) cuts.pop();
    else cuts.push(start);
    cuts.push(Math.min(end, to));
  }
  const joined = text.slice(0, to).replace(BARE_BLOCK_END, "\0");
  return cuts.map((cut, at) => joined.slice(cut, cuts[at + 1] ?? to).replaceAll("\0", " · "));
}

function bestStretch(text, matches) {
  const best = { text, matches, count: 0, first: 0 };
  matches.forEach(({ start }, at) => {
    const numbers = new Set();
    for (let next = at; matches[next]?.start < start + LENGTH - LEAD; next++) numbers.add(matches[next].number);
    if (numbers.size > best.count) Object.assign(best, { count: numbers.size, first: start });
  });
  return best;
}

/** The excerpt as runs. If it is a match in the body, `passage` is the text from that match on. */
export function excerpt(page, find) {
  const texts = [page.description, page.text, page.indexLine].filter((text) => text.trim());
  const [best = bestStretch("", [])] = texts.map((text) => bestStretch(text, find(text))).sort((a, b) => b.count - a.count);
  const { text, matches, count, first } = best;
  let start = Math.max(0, Math.min(first - LEAD, text.length - LENGTH));
  if (start) start += text.slice(start, first).search(/\s/) + 1;
  let end = start + LENGTH;
  const space = text.slice(start, end).search(/\s\S{0,20}$/);
  if (end < text.length && space >= 0) end = start + space;
  const shown = runs(text, matches, start, end).map((run) => run.toWellFormed());
  if (start) shown[0] = `… ${shown[0]}`;
  if (text.slice(end).trim()) shown.push(`${shown.pop()} …`);
  const passage = count && text === page.text ? text.slice(first, first + PASSAGE).toWellFormed() : "";
  return { excerpt: shown, passage };
}
