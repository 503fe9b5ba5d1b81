// What each word of a query matches. search/query.py does the same, and says why.
import { exactWords, isUnspaced, MAX_WORD, pairs, pieces, split, whole, withoutV } from "./search-words.js";

const COMPLETION = 0.6;
const CORRECTION = 0.7;
const PART = 0.5;
const INEXACT = 0.9;
const MAX_WORDS = 48;
const MAX_COMPLETIONS = 50;
const SHORTEST = 4;
const SHORTEST_FOR_TWO_EDITS = 8;
const LOST_LETTERS = 3;
const ENOUGH_LETTERS = 6;
const MAX_CORRECTIONS = 4;

const size = (word) => [...word].length;
const each = (items, make) => Promise.all(items.map(make));

/** Each as {word, scores, forms, corrections, isIdentifier, exact}. */
export async function wantedWords(index, query) {
  const told = (await each(pieces(query).slice(0, MAX_WORDS), (piece) => ofPiece(index, piece))).flat();
  const found = told.length ? told : await ofChunks(index, split(query).slice(0, MAX_WORDS));
  return [...new Map(found.map((one) => [one.word, one])).values()];
}

async function ofPiece(index, piece) {
  const chunks = split(piece).slice(0, MAX_WORDS);
  const exact = await asTyped(index, piece);
  if (exact.scores.size) return [exactFirst(index, exact, await ofChunks(index, chunks))];
  return ofChunks(index, chunks.filter((parts) => parts.length > 1 || !index.fillers.has(parts[0])));
}

async function asTyped(index, piece) {
  const match = async (word) =>
    withLonger(word, await index.term(word), (await index.completions(`${word}.`)).slice(0, MAX_COMPLETIONS));
  return allOf(await each(exactWords(piece).slice(0, MAX_WORDS), match));
}

function exactFirst(index, exact, loose) {
  const parts = allOf(loose.filter((one) => !one.isIdentifier)).scores;
  const scores = new Map([...exact.scores].map(([row, score]) => [row, Math.max(score, parts.get(row) ?? 0)]));
  const least = [...scores.values()].reduce((found, score) => Math.min(found, score));
  const most = [...parts.values()].reduce((found, score) => Math.max(found, score), 0);
  const scale = Math.min(1, (INEXACT * least) / most);
  for (const [row, score] of parts) if (!scores.has(row)) scores.set(row, score * scale);
  const forms = loose.flatMap((one) => one.forms).filter((form) => !index.fillers.has(form));
  return { ...exact, scores, forms: [...exact.forms, ...forms], exact: new Set(exact.scores.keys()) };
}

function allOf(wanted) {
  const rows = [...(wanted[0]?.scores.keys() ?? [])].filter((row) => wanted.every((one) => one.scores.has(row)));
  return {
    ...bestOf(wanted.map((one) => one.word).join(" "), []),
    scores: new Map(rows.map((row) => [row, wanted.reduce((sum, one) => sum + one.scores.get(row), 0)])),
    forms: wanted.flatMap((one) => one.forms),
  };
}

const ofChunks = async (index, chunks) => (await each(chunks, (parts) => ofChunk(index, parts))).flat();

async function ofChunk(index, parts) {
  if (isUnspaced(parts[0])) return ofRun(index, parts[0]);
  if (parts.length === 1) return [await loosely(index, whole(parts))];
  const words = telling(index, parts).map((part) => part.slice(0, MAX_WORD));
  const identifier = whole(parts);
  if (!(await index.term(identifier))) return each(words, (word) => loosely(index, word));
  const ofParts = await each(words, (word) => exactly(index, [[identifier, PART / words.length], [word, PART]]));
  return [{ ...(await exactly(index, [[identifier, 1]])), isIdentifier: true }, ...ofParts];
}

async function ofRun(index, typed) {
  const isLong = size(typed) > 2;
  const shorter = isLong || !(await index.term(typed)) ? bases(index, typed) : [];
  const run = shorter.findLast((base) => size(base) >= (isLong ? 2 : 1)) ?? typed;
  if (size(run) === 1) return [{ ...(await loosely(index, run)), forms: [run] }];
  return each(telling(index, pairs(run).slice(0, -1)), (pair) => exactly(index, [[pair, 1]]));
}

function telling(index, words) {
  const told = words.filter((word) => !index.fillers.has(word));
  return (told.length ? told : words).slice(0, MAX_WORDS);
}

async function exactly(index, weights) {
  const terms = await each(weights, async ([word, weight]) => [await index.term(word), weight]);
  return bestOf(weights.at(-1)[0], terms.filter(([term]) => term));
}

async function loosely(index, word) {
  const [, term] = await firstKnown(index, [word, ...bases(index, word).filter((base) => size(base) > 2), withoutV(word)]);
  const isComplete = term && size(word) < 3 && !isUnspaced(word);
  const all = isComplete ? [] : await index.completions(word);
  const longer = all.sort((a, b) => b.packed.length - a.packed.length).slice(0, MAX_COMPLETIONS);
  if (term || longer.length) return withLonger(word, term, longer);
  const corrections = await correct(index, word);
  const terms = await each(corrections, (other) => index.term(other));
  return { ...bestOf(word, noHigher(terms[0], terms, CORRECTION)), corrections };
}

const withLonger = (word, term, longer) =>
  bestOf(word, term ? [[term, 1], ...noHigher(term, longer, COMPLETION)] : noHigher(longer[0], longer, 1));

async function firstKnown(index, words) {
  for (const word of words) {
    const term = await index.term(word);
    if (term) return [word, term];
  }
  return [];
}

const bases = (index, word) =>
  index.endings.filter((ending) => word.endsWith(ending)).map((ending) => word.slice(0, -ending.length));

function noHigher(likeliest, terms, weight) {
  const top = likeliest?.top();
  return terms.map((term) => [term, weight * Math.min(1, top / term.top())]);
}

function bestOf(word, terms) {
  const scores = new Map();
  for (const [term, weight] of terms) {
    for (const [row, score] of term.scores()) scores.set(row, Math.max(scores.get(row) ?? 0, score * weight));
  }
  return { word, scores, forms: terms.flatMap(([term]) => term.forms), corrections: [], isIdentifier: false };
}

async function correct(index, word) {
  if (word.length < SHORTEST || /\P{L}/u.test(word)) return [];
  const letters = (text) => [...text].sort().join("");
  const isOther = (other) => Number(letters(other) !== letters(word));
  for (const edits of word.length >= SHORTEST_FOR_TWO_EDITS ? [1, 2] : [1]) {
    const others = await each([0, 1, -1, 2, -2].slice(0, 2 * edits + 1), (more) => index.spellings(word.length + more));
    const near = others.flat().filter((other) => isWithin(word, other, edits) && !index.fillers.has(other));
    if (near.length) return near.sort((a, b) => isOther(a) - isOther(b)).slice(0, MAX_CORRECTIONS);
  }
  const least = Math.max(SHORTEST, Math.min(word.length - LOST_LETTERS, ENOUGH_LETTERS));
  const starts = Array.from({ length: word.length - least }, (_, lost) => word.slice(0, -1 - lost));
  return (await firstKnown(index, starts)).slice(0, 1);
}

function isWithin(one, two, edits) {
  if (one === two || !edits || Math.abs(one.length - two.length) > edits) return one === two;
  let at = 0;
  while (one[at] === two[at]) at++;
  const after = (mine, theirs) => isWithin(one.slice(at + mine), two.slice(at + theirs), edits - 1);
  const isSwapped = one[at] === two[at + 1] && one[at + 1] === two[at];
  return after(1, 1) || after(1, 0) || after(0, 1) || (isSwapped && after(2, 2));
}
