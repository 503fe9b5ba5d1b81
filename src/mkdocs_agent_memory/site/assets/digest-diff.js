// A word-level diff of any two versions, which looks like those that history/diff.py makes ahead.
import { element } from "./dom.js";

const CONTEXT = 110;
const MAX_EDITS = 600;
// Chinese and Japanese have no spaces, so each character is a word.
const WORD = /(?:‹\w+›|[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}\p{N}_]|['’.](?=[\p{L}\p{N}]))+|\S)\s*|\s+/gu;

/** Runs of common text, each with what is removed and added after it. Too many edits are one run. */
function runs(library, before, after, pattern) {
  const [old, now] = [before, after].map((text) => text.match(pattern) ?? []);
  const keys = (items) => items.map((item) => item.trimEnd());
  const parts = library.diffArrays(keys(old), keys(now), { maxEditLength: MAX_EDITS });
  if (!parts) return [{ same: "", removed: before, added: after }];
  const found = [{ same: "", removed: "", added: "" }];
  for (const [at, { count, added, removed }] of parts.entries()) {
    const gone = added ? "" : old.splice(0, count).join("");
    const come = removed ? "" : now.splice(0, count).join("");
    // A lone "the" or blank line between two changes would chop a rewrite into crumbs.
    const isCrumb = at > 0 && at + 1 < parts.length && come.trim().length <= 3;
    if (added || removed || isCrumb) {
      found.at(-1).removed += gone;
      found.at(-1).added += come;
    } else found.push({ same: come, removed: "", added: "" });
  }
  return found;
}

/** Lines first, then the words of the lines that differ. */
function pieces(library, before, after) {
  const all = [];
  const add = (tag, text) => {
    if (all.at(-1)?.tag === tag) all.at(-1).text += text;
    else all.push({ tag, text });
  };
  for (const lines of runs(library, before, after, /.*\n|.+/g)) {
    const words = lines.removed && lines.added ? runs(library, lines.removed, lines.added, WORD) : [{ ...lines, same: "" }];
    for (const { same, removed, added } of [{ same: lines.same }, ...words]) {
      for (const [tag, text] of [["", same], ["del", removed], ["ins", added]]) if (text) add(tag, text);
    }
  }
  return all;
}

function context(text, isFirst, isLast) {
  if (text.length <= (isFirst || isLast ? 1 : 2.5) * CONTEXT) return [text];
  const head = text.slice(0, CONTEXT).replace(/(?<=\S)\s*\n\n.*$|\s+\S*$/s, "");
  const tail = text.slice(-CONTEXT).replace(/^.*\n\n(?=.*\S)|^\S*\s+/s, "");
  if (isFirst || isLast) return [isFirst ? tail : head];
  return [head, element("span", { class: "am-diff__gap", "aria-hidden": "true" }), tail];
}

/** The nodes that show how two texts differ: none if they differ in spacing at most. */
export function difference(library, before, after) {
  const all = pieces(library, before, after);
  if (!all.some(({ tag, text }) => tag && text.trim())) return [];
  return all.flatMap(({ tag, text }, at) => {
    if (!tag) return context(text, at === 0, at + 1 === all.length);
    const words = text.trim();
    if (!words) return [text];
    const start = text.indexOf(words);
    return [text.slice(0, start), element(tag, {}, words), text.slice(start + words.length)];
  });
}
