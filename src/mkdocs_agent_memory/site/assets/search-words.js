// Text to words, as search/words.py splits the pages.

export const UNSPACED =
  "\u0e01-\u0e4e\u0e81-\u0ecd\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa" +
  "\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{323af}";
export const MAX_WORD = 48;
export const EXACT = "~";

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const MARKS = "\u0300-\u0305\u0307-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670";
const IGNORED = new RegExp(`(?<![иИ])\u0306|[${MARKS}]|[\u0640\u115f\u1160]|[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]`, "gu");
const PLAIN_LETTERS = {
  ...Object.fromEntries([..."đĐðÐłŁøØıςةىیک"].map((letter, at) => [letter, "dDdDlLoOiσهييك"[at]])),
  ...{ ß: "ss", ẞ: "SS", æ: "ae", Æ: "AE", œ: "oe", Œ: "OE", ʼ: " " },
};
const HUMP = /(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z0-9])(?=.[a-z]{2}))/g;

const LETTER = "\u0300-\u04ffa-zß-öø-ʯḀ-ῼ";
const SIGNED = "(?:--?|__|[$@])[a-z][a-z0-9]*(?:[-_.][a-z0-9]+)*|\\.[a-z]+|[a-z]+\\+\\+|[a-z]#";
const VERSION = "[0-9]+(?:\\.[0-9]+)*|(?<=\\.[0-9]{1,2})-[a-z]+\\.?[0-9]+(?!\\.?[0-9])";
const TERM = new RegExp(`${VERSION}|(?<![${LETTER}0-9_.+#-])(?:${SIGNED})|[${LETTER}]+`, "gu");

/** A text without its accents. */
export const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(IGNORED, "")
    .normalize("NFC")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

const chunks = (text) =>
  fold(text)
    .replace(/\p{Cf}/gu, "")
    .replace(UNSPACED_RUN, " $& ")
    .split(/[^\p{L}\p{N}\p{M}_.-]+/u);

const partsOf = (chunk) => chunk.replace(HUMP, " ").toLowerCase().replaceAll("ς", "σ").split(/[ _.-]+/).filter(Boolean);

export const isUnspaced = (word) => word.search(UNSPACED_RUN) === 0;
export const withoutV = (words) => words.replace(/(?<![^ ])v(?=[0-9])/g, "");
export const whole = (parts) => parts.join("").slice(0, MAX_WORD);

/** The parts of each word or identifier, and each unspaced run as a single part. */
export const split = (text) => chunks(text).map(partsOf).filter((parts) => parts.length);

/** A text split where no identifier and no exact word can go on. */
export const pieces = (text) => text.replace(UNSPACED_RUN, " $& ").match(/[$@]?[\w.#+\P{ASCII}-]+|[$@]/gu) ?? [];

const isBare = (term) => !/[.#+$@_-]/.test(term) && fold(term) === term.replaceAll("ς", "σ");

/** A word for each term that is more than its bare letters. */
export function exactWords(piece) {
  const terms = piece.match(/^-[A-Z](?![A-Za-z0-9])/) ?? piece.normalize().toLowerCase().match(TERM) ?? [];
  return terms.filter((term) => !isBare(term)).map((term) => EXACT + term.slice(0, MAX_WORD));
}

/** Each character joined to the next. The last one stands alone. */
export const pairs = (run) => [...run].map((character, at, all) => character + (all[at + 1] ?? ""));

/** The word under which a page is found by the whole of one of its names. */
export const nameKey = (name) => `=${split(name).flat().join("")}`;

/** A text in a form that holds the same form of each phrase in it. */
export function inOrder(text) {
  const spaced = chunks(text).join(" ").replace(UNSPACED_RUN, (run) => [...run].join(" "));
  return ` ${withoutV(partsOf(spaced.toLowerCase()).join(" "))} `;
}
