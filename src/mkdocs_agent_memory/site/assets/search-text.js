// Words: how a query is split, and how indexed text is made readable again.
// The other half is search/document.py, which explains the two marks.

const GLUE = "\u2060";
const OVERLAP = "\u2063";
const CJK =
  "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff" +
  "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d\u{20000}-\u{323af}";
const CJK_RUN = new RegExp(`[${CJK}]+`, "gu");
const SIGNS = /[^\p{L}\p{N}\p{M}_]+/gu;
export const PART_BOUNDARY = /[^\p{L}\p{N}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
// These say nothing about a memory, and have the largest chunks of the index.
const FILLER = /^(a|an|and|are|for|how|in|is|it|of|on|that|the|to|what|when|with)$/i;
const EXCERPT_LENGTH = 190;
const EXCERPT_LEAD = 45;

function pairs(run) {
  const characters = [...run];
  if (characters.length === 1) return run;
  return characters.slice(1).map((character, i) => characters[i] + character).join(" ");
}

// What to ask Pagefind, the closest reading first. It indexes `src/auth/token.py` both whole,
// without its signs, and as parts of two or more characters.
export function readings(query) {
  const words = query
    .normalize("NFC")
    .replace(CJK_RUN, (run) => ` ${pairs(run)} `)
    .split(/(?:\s|(?![\0-\x7f])[\p{P}\p{S}])+/u)
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
  if (!words.length) return [];
  const whole = (word) => word.replace(SIGNS, "");
  const inParts = (word) =>
    word.split(PART_BOUNDARY).filter((part) => part.length > 1).join(" ") || whole(word);
  if (/^\s*["“].+["”]\s*$/.test(query)) return [`"${words.map(whole).join(" ")}"`];
  const telling = words.filter((word) => !FILLER.test(word));
  const asked = telling.length ? telling : words;
  return [...new Set([whole, inParts].map((read) => asked.map(read).join(" ")))];
}

export const folded = (text) => text.normalize("NFD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

// Each indexed word as {text, space, marked}, where `text` is what the author wrote.
function readableWords(content, locations, query) {
  const found = new Set(locations);
  let secondOfPair = false;
  return content.split(" ").map((word, i) => {
    const marked = found.has(i) || secondOfPair;
    const pair = word.endsWith(OVERLAP);
    secondOfPair = pair && found.has(i) && query.includes(word.slice(0, -1));
    const text = pair ? [...word][0] : word.replaceAll(GLUE, "");
    return { text, space: pair || word.endsWith(GLUE) ? "" : " ", marked };
  });
}

// Text as runs that alternate between plain and marked, starting with plain.
function runs(words) {
  const result = [""];
  let space = "";
  for (const word of words) {
    if (word.marked === (result.length % 2 === 0)) result.push(result.pop() + space + word.text);
    else if (word.marked) result.push(result.pop() + space, word.text);
    else result.push(space + word.text);
    space = word.space;
  }
  return result;
}

// The stretch of the body that holds the most different matches.
function excerpt(words) {
  const endFrom = (start) => {
    let end = start;
    for (let length = 0; end < words.length && length < EXCERPT_LENGTH; end++) {
      length += words[end].text.length + 1;
    }
    return end;
  };
  const startBefore = (end, length) => {
    let start = end;
    for (let left = length; start > 0; start--) {
      left -= words[start - 1].text.length + 1;
      if (left <= 0) break;
    }
    return start;
  };
  const lastStart = startBefore(words.length, EXCERPT_LENGTH);
  let best = { start: 0, count: 0 };
  words.forEach((word, i) => {
    if (!word.marked) return;
    const start = Math.min(startBefore(i, EXCERPT_LEAD), lastStart);
    const marked = words.slice(start, endFrom(start)).filter((other) => other.marked);
    const count = new Set(marked.map((other) => other.text.slice(0, 5).toLowerCase())).size;
    if (count > best.count) best = { start, count };
  });
  const end = endFrom(best.start);
  const shorten = (word) => ({ ...word, text: word.text.replace(/(?<=^.{200}).+/su, "…") });
  const result = runs(words.slice(best.start, end).map(shorten));
  if (best.start > 0) result[0] = `… ${result[0]}`;
  if (end < words.length) result.push(result.length % 2 ? `${result.pop()} …` : " …");
  return result;
}

// A Pagefind fragment as what a hit shows. The excerpt is the description unless the body
// matches more of the query.
export function describe(fragment, locations, query) {
  const [title, description, body] = fragment.anchors;
  const words = readableWords(fragment.content, locations, query.normalize("NFC"));
  const summary = words.slice(description.location, body.location);
  const text = words.slice(body.location);
  const matches = (some) => new Set(some.filter((w) => w.marked).map((w) => folded(w.text))).size;
  const enough = Math.min(matches(text), query.trim().split(/\s+/).length);
  const useSummary = summary.length && matches(summary) >= enough;
  return {
    url: decodeURIComponent(body.id.slice(1)),
    title: runs(words.slice(title.location, description.location)),
    excerpt: excerpt(useSummary ? summary : text),
  };
}
