// The list of the files that have changes. site/pages/digest.py writes it.
import { dayOf } from "./days.js";
import { load, mount } from "./loader.js";

/** A file, with its changes newest first. `before` and `after` are fingerprints, where text is shown. */
function readFile([key, print, project, type, url, part, oldKeys, list, words, isConfirmed]) {
  const changes = list.map(([time, verb, author, before, after]) => ({ time, verb, author, before, after, day: dayOf(time) }));
  return { key, print, project, type, url, part, oldKeys, changes, words, isConfirmed };
}

let files;

/** Resolves to the files by key, with the last changed first, or to null if they cannot be loaded. */
export async function loadFiles() {
  const listed = await load(`${mount}changes/files.js`).catch(() => null);
  files ??= listed && new Map(listed.map((one) => [one[0], readFile(one)]));
  return files;
}

/** The renamed files, by each key that they have left and no other file has had since. */
export function byOldKey(all) {
  const pairs = [...all.values()].reverse().flatMap((file) => file.oldKeys.map((key) => [key, file]));
  return new Map(pairs.filter(([key]) => !all.has(key)));
}
