// A query to its hits. search/ranking.py does the same, and says why.
import { wantedWords } from "./search-query.js";
import { inOrder, nameKey, split } from "./search-words.js";

const FOR_MORE_WORDS = 0.5;
const TAIL = 0.35;
const PHRASE = /["“„]([^"“”„]+)["”“]/g;

/** Every row that matches, best first, and `strong`, which cuts the weak ones off a list of rows. */
export async function rank(index, query) {
  if (!query.trim()) return { rows: [...index.rows.keys()], strong: (rows) => rows, wanted: [] };
  const [wanted, name] = await Promise.all([wantedWords(index, query), index.term(nameKey(query))]);
  const hasExact = ([row]) => wanted.every((one) => !one.exact || one.exact.has(row));
  const named = new Map(name && wanted.length ? [...name.scores()].filter(hasExact) : []);
  let { scores, complete } = addUp(wanted);
  for (const row of named.keys()) scores.set(row, scores.get(row) ?? 0);
  for (const [, phrase] of query.matchAll(PHRASE)) {
    if (!split(phrase).length) continue;
    complete = new Set(await withPhrase(index, phrase));
    scores = new Map([...scores].filter(([row]) => complete.has(row)));
  }
  const order = (a, b) => (named.get(b) ?? 0) - (named.get(a) ?? 0) || scores.get(b) - scores.get(a) || a - b;
  const strong = (rows) => {
    const least = TAIL * rows.reduce((most, row) => Math.max(most, scores.get(row)), 0);
    return rows.filter((row) => scores.get(row) >= least || complete.has(row) || named.has(row));
  };
  return { rows: [...scores.keys()].sort(order), strong, wanted };
}

function addUp(wanted) {
  const [scores, counts, typed, complete] = [new Map(), new Map(), new Map(), new Set()];
  for (const one of wanted) {
    for (const [row, score] of one.scores) {
      scores.set(row, (scores.get(row) ?? 0) + score);
      counts.set(row, (counts.get(row) ?? 0) + Number(!one.isIdentifier));
      typed.set(row, (typed.get(row) ?? 0) + Number(!one.isIdentifier && (one.exact ?? one.scores).has(row)));
    }
  }
  const counted = wanted.filter((one) => one.scores.size && !one.isIdentifier).length;
  const step = FOR_MORE_WORDS / Math.max(counted, 1) ** 2;
  for (const [row, count] of counts) {
    scores.set(row, scores.get(row) * (1 - FOR_MORE_WORDS + step * typed.get(row) ** 2));
    if (count && count === counted) complete.add(row);
  }
  return { scores, complete };
}

async function withPhrase(index, phrase) {
  const words = (await wantedWords(index, phrase)).filter((one) => !one.isIdentifier);
  const rows = [...index.rows.keys()].filter((row) => words.every((one) => !one.corrections.length && (one.exact ?? one.scores).has(row)));
  const pages = await Promise.all(rows.map((row) => index.page(row)));
  const wanted = inOrder(phrase);
  const holds = ({ title, file, description, indexLine, text, summary }) =>
    [title, file, description, indexLine, text, summary].some((one) => inOrder(one).includes(wanted));
  return rows.filter((_, at) => holds(pages[at]));
}

/** Pairs of a word that is not in the index, and the correction that the best hit has. */
export async function corrected(index, wanted, rows) {
  const found = [];
  for (const { word, scores, corrections } of wanted) {
    const row = corrections.length ? rows.find((row) => scores.has(row)) : undefined;
    const terms = await Promise.all(corrections.map((other) => index.term(other)));
    const at = terms.findIndex((term) => term.scores().has(row));
    if (at >= 0) found.push([word, corrections[at]]);
  }
  return found;
}
