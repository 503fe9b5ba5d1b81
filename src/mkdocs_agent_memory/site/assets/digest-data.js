// Which changes a range holds, what they add up to, and which of them are reviewed.
import { covers, markOf } from "./marks.js";

const DAYS = { "7d": 7, "30d": 30 };

/** A file's mark, which may be under a name that it had before. */
const markOn = ({ key, oldKeys }) => [key, ...oldKeys].map(markOf).find(({ prints, seen }) => prints.length || seen.length) ?? markOf(key);

/** How many of a file's changes came after the text that a mark names. */
function countAfter(mark, file) {
  const { key, type, changes } = file;
  if (!mark.prints.length) return changes.length;
  if (mark.key === key && covers(mark, file)) return 0;
  const isMarked = (one) => mark.prints.includes(one);
  // An index also changes unlisted, where it follows its memories. A memory that differs has news.
  const least = type === "index" ? 0 : 1;
  for (const [at, { before, after }] of changes.entries()) {
    if (at >= least && isMarked(after)) return at;
    if (isMarked(before)) return at + 1;
  }
  if (mark.date === undefined) return changes.length;
  return Math.max(least, changes.findLastIndex(({ time }) => time > mark.date) + 1);
}

/** A name for each change. Where it can, it leaves out the time, which a commit changes. */
function namesOf({ changes }) {
  const names = changes.map(({ time, before, after }) => (before || after ? `${before}>${after}` : `${time}`));
  return names.map((name, at) => `${name} ${names.slice(at).filter((other) => other === name).length}`);
}

/** For each of a file's changes, whether it is reviewed. */
function reviewed(file) {
  const mark = markOn(file);
  const open = file.isConfirmed ? 0 : countAfter(mark, file);
  const names = mark.seen.length ? namesOf(file) : [];
  return file.changes.map((_, at) => at >= open || mark.seen.includes(names[at]));
}

/** The positions of the newest and the oldest change in the range, or null. */
function span(file, { range, from, to }) {
  const since = range in DAYS ? Date.now() / 1000 - DAYS[range] * 86400 : -Infinity;
  const done = range === "review" ? reviewed(file) : [];
  const isIn = ({ time, day }, at) => !done[at] && time >= since && (!from || day >= from) && (!to || day <= to);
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

/** The changes that give a row its verb. */
const deciding = ({ verb, changes }) => (verb === "Changed" ? changes : changes.filter((change) => change.verb === verb));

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
    .filter((row) => (wanted.kind ? deciding(row) : row.changes).some(({ author }) => fits("author", author)))
    .filter((row) => !(wanted.unreviewed && isReviewed(row)))
    .sort((a, b) => b.day.localeCompare(a.day) || b.time - a.time);
}

const isDone = ({ file, newest, oldest }) => reviewed(file).slice(newest, oldest + 1).every(Boolean);
export const isReviewed = ({ spans }) => spans.every(isDone);
export const isConfirmed = ({ spans }) => spans.every(({ file }) => file.isConfirmed);

/** The mark that covers a file's change at this position, and all before it. */
function markUpTo({ key, print, words, changes }, at) {
  if (at >= changes.length) return { key, prints: [] };
  const date = Math.max(...changes.slice(at).map(({ time }) => time));
  return at ? { key, prints: [changes[at].after || changes[at - 1].before || "earlier"], date } : { key, prints: [print], date, words };
}

/** The marks that make a span reviewed or not, and leave the file's other changes as they are. */
function marksOfSpan({ file, newest, oldest }, isMarked) {
  const done = reviewed(file).fill(isMarked, newest, oldest + 1);
  const open = done.lastIndexOf(false) + 1;
  const mark = { ...markUpTo(file, open), seen: namesOf(file).filter((_, at) => at < open && done[at]) };
  const { key } = markOn(file);
  return key === file.key ? [mark] : [mark, { key, prints: [] }];
}

/** The marks that make a row reviewed, or take that back. */
export const marksFor = ({ spans }, isMarked) =>
  spans.filter((one) => !one.file.isConfirmed && isDone(one) !== isMarked).flatMap((one) => marksOfSpan(one, isMarked));
