// What the panel asks for: the hits that pass its filters, and the count for each other choice.
import { assets } from "./loader.js";
import { excerpt, matcher, runs } from "./search-excerpt.js";
import { openIndex } from "./search-index.js";
import { corrected, rank } from "./search-ranking.js";

const FACETS = ["project", "topic", "type", "author", "agent", "age", "status"];
const AGES = { day: 1, week: 7, month: 30, year: 365 };
const RECHECK_MS = 3000;

let opening;
let checked = 0;

function currentIndex() {
  if (!opening || Date.now() - checked > RECHECK_MS) {
    checked = Date.now();
    opening = Promise.resolve(opening).then((known) => openIndex(`${assets}search/`, known));
  }
  return opening;
}

function valuesOf(row, name) {
  if (name !== "age") return [row[name]];
  if (row.modified === null) return [];
  const days = (Date.now() - row.modified) / 86400000;
  const within = Object.keys(AGES).filter((age) => days <= AGES[age]);
  return within.length ? within : ["older"];
}

// A facet's counts leave its own choice out, so that they say what choosing another would give.
function narrow(index, rows, filters) {
  const counts = new Map(FACETS.map((name) => [name, new Map()]));
  const kept = rows.filter((number) => {
    const row = index.rows[number];
    const failed = FACETS.filter((name) => filters[name] && !valuesOf(row, name).includes(filters[name]));
    for (const name of failed.length === 0 ? FACETS : failed.length === 1 ? failed : []) {
      const count = counts.get(name);
      for (const value of valuesOf(row, name)) count.set(value, (count.get(value) ?? 0) + 1);
    }
    return failed.length === 0;
  });
  return { kept, counts };
}

async function answerFrom(index, state, start, count) {
  const { rows, strong, wanted } = await rank(index, state.q);
  const best = strong(rows);
  let { kept, counts } = narrow(index, best, state);
  const isWeak = !kept.length;
  if (isWeak) kept = strong(narrow(index, rows, state).kept);
  for (const name of FACETS) if (state[name]) counts.get(name).set(state[name], kept.length);
  const corrections = await corrected(index, wanted, kept);
  const undated = (row) => Number(index.rows[row].modified === null);
  if (state.sort === "newest") kept.sort((a, b) => a - b);
  if (state.sort === "oldest") kept.sort((a, b) => undated(a) - undated(b) || b - a);
  const find = matcher(wanted);
  const show = async (row) => {
    const page = await index.page(row);
    const [title, summary] = [page.title, page.summary].map((text) => runs(text, find(text)));
    return { ...index.rows[row], ...page, ...excerpt(page, find), title, summary: page.summary && summary };
  };
  const varies = (name) => index.rows.some((row) => valuesOf(row, name)[0] !== valuesOf(index.rows[0], name)[0]);
  return {
    hits: await Promise.all(kept.slice(start, start + count).map(show)),
    total: kept.length,
    unfiltered: best.length,
    size: index.rows.length,
    offered: FACETS.filter(varies),
    projects: index.projects,
    counts,
    corrections,
    isWeak,
  };
}

/** After a failure, which mostly means that the site was rebuilt, the next call starts afresh. */
export async function answer(state, start, count) {
  try {
    return await answerFrom(await currentIndex(), state, start, count);
  } catch (error) {
    opening = null;
    throw error;
  }
}
