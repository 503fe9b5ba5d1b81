// Which changes a range holds, and what they add up to. site/pages/digest.py writes the data.
import { dayOf } from "./days.js";
import { markOf } from "./marks.js";

const DAYS = { "7d": 7, "30d": 30 };

/** A file, with its changes newest first. `before` and `after` are fingerprints, where text is shown. */
export function readFile([key, print, project, type, url, part, oldKeys, list]) {
  const changes = list.map(([time, verb, author, before, after]) => ({ time, verb, author, before, after, day: dayOf(time) }));
  return { key, print, project, type, url, part, oldKeys, changes };
}

/** How many of a file's changes came after its last review. */
function unreviewed({ key, print, type, oldKeys, changes }) {
  const mark = [key, ...oldKeys].map(markOf).find(({ prints }) => prints.length);
  if (!mark) return changes.length;
  const isMarked = (one) => mark.prints.includes(one);
  if (mark.key === key && isMarked(print)) return 0;
  // An index also changes unlisted, where it follows its memories. A memory that differs has news.
  const least = type === "index" ? 0 : 1;
  for (const [at, { before, after }] of changes.entries()) {
    if (at >= least && isMarked(after)) return at;
    if (isMarked(before)) return at + 1;
  }
  if (mark.date === undefined) return changes.length;
  return Math.max(least, changes.findLastIndex(({ time }) => time > mark.date) + 1);
}

/** The positions of the newest and the oldest change in the range, or null. */
function span(file, { range, from, to }) {
  const since = range in DAYS ? Date.now() / 1000 - DAYS[range] * 86400 : -Infinity;
  const open = range === "review" ? unreviewed(file) : Infinity;
  const isIn = ({ time, day }, at) => at < open && time >= since && (!from || day >= from) && (!to || day <= to);
  const newest = file.changes.findIndex(isIn);
  return newest < 0 ? null : { file, newest, oldest: file.changes.findLastIndex(isIn) };
}

export const changesOf = ({ file, newest, oldest }) => file.changes.slice(newest, oldest + 1);

export function netVerb(changes) {
  const verbs = changes.map(({ verb }) => verb);
  if (verbs[0] === "Deleted") return "Deleted";
  if (verbs.at(-1) === "Added") return "Added";
  if (verbs.includes("Renamed")) return "Renamed";
  return verbs.every((verb) => verb === "Saved") ? "Saved" : "Changed";
}

/** One row for each memory, and one for all the indexes of a project, newest first. */
export function rowsOf(files, wanted) {
  const fits = (name, value) => !wanted[name] || wanted[name] === value;
  const groups = new Map();
  for (const file of files) {
    const found = fits("project", file.project) && fits("type", file.type) && span(file, wanted);
    const id = file.type === "index" ? `${file.project}/` : file.key;
    if (found) groups.set(id, [...(groups.get(id) ?? []), found]);
  }
  const rows = [...groups].map(([id, spans]) => {
    const changes = spans.flatMap(changesOf);
    const { time, day } = changes.reduce((latest, change) => (change.time > latest.time ? change : latest));
    return { id, spans, changes, time, day, verb: spans.length > 1 ? "Changed" : netVerb(changes) };
  });
  return rows
    .filter(({ verb }) => fits("kind", verb === "Saved" ? "changed" : verb.toLowerCase()))
    .filter(({ changes }) => changes.some(({ author }) => fits("author", author)))
    .filter((row) => !(wanted.unreviewed && isReviewed(row)))
    .sort((a, b) => b.day.localeCompare(a.day) || b.time - a.time);
}

export const isReviewed = ({ spans }) => spans.every(({ file, newest }) => unreviewed(file) <= newest);

/** The mark that covers a file's change at this position, and all before it. */
function markUpTo({ key, print, changes }, at) {
  if (at >= changes.length) return { key, prints: [] };
  const text = at ? changes[at].after || changes[at - 1].before || "earlier" : print;
  return { key, prints: [text], date: Math.max(...changes.slice(at).map(({ time }) => time)) };
}

export const marksFor = ({ spans }) =>
  spans.filter(({ file, newest }) => unreviewed(file) > newest).map(({ file, newest }) => markUpTo(file, newest));

export const marksBefore = ({ spans }) => spans.map(({ file, oldest }) => markUpTo(file, oldest + 1));
