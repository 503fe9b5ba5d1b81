// A reviewer's flags. They stay in the browser, and fix-prompts.js puts them into the prompt.
import { byOldKey, loadFiles } from "./digest-files.js";
import { element } from "./dom.js";
import { button } from "./marks.js";
import { recall, remember, Stored } from "./stored.js";

export const KINDS = ["wrong", "outdated", "private"];
export const store = new Stored("flags", ["flags"]);

/** @returns {{project: string, print: string, words?: string, kind: string, note: string} | undefined} */
export const flagOf = (key) => (KINDS.includes(store.maps.flags.get(key)?.kind) ? store.maps.flags.get(key) : undefined);
export const removeFlag = (key) => store.update(({ flags }) => flags.delete(key));

const withoutName = (words) => String(words).split(".")[0];

/** Whether a flag is about a file's present text, however that is spaced or named. */
export const stands = (flag, { print, words }) => flag.print === print || (Boolean(words) && withoutName(flag.words) === withoutName(words));

/** Moves the flags of renamed memories to their present keys. */
export async function followRenames() {
  const files = store.maps.flags.size && (await loadFiles());
  for (const [old, { key, project }] of files ? byOldKey(files) : []) {
    const flag = flagOf(old);
    if (flag && !flagOf(key)) store.update(({ flags }) => flags.set(key, { ...flag, project }).delete(old));
  }
}

// What an open form holds, so that a reload brings it back.
const draftOf = (key) => recall(`draft:${store.item}${key}`);
const keepDraft = (key, draft) => remember(`draft:${store.item}${key}`, draft);

function form({ key, project, print, words }, close) {
  const flag = flagOf(key);
  const start = draftOf(key) ?? flag;
  const choice = (kind) =>
    element("label", {}, element("input", { type: "radio", name: "kind", value: kind, checked: kind === (start?.kind ?? KINDS[0]) }), ` ${kind[0].toUpperCase()}${kind.slice(1)}`);
  const note = element("textarea", { "aria-label": "Note", placeholder: "What should it say instead?", rows: 2, dir: "auto" }, start?.note);
  const made = element(
    "form",
    { class: "am-flag-form", "aria-label": "Flag", onkeydown: ({ key }) => void (key === "Escape" && close()) },
    element("div", { role: "radiogroup", "aria-label": "It is" }, ...KINDS.map(choice)),
    note,
    element("button", { class: "am-mark" }, "Save flag"),
    flag && button("Remove flag", () => close(removeFlag(key))),
    button("Cancel", close),
    element("span", {}, "It stays in this browser, and joins the fix prompt."),
  );
  const entered = () => ({ kind: new FormData(made).get("kind"), note: note.value });
  keepDraft(key, entered());
  made.oninput = () => keepDraft(key, entered());
  made.onsubmit = (event) => {
    event.preventDefault();
    close(store.update(({ flags }) => flags.set(key, { project, print, words, ...entered(), note: note.value.trim() })));
  };
  return made;
}

export function paintFlag(holder) {
  const { amFlag: key, amPrint: print, amWords: words } = holder.dataset;
  const flag = flagOf(key) && stands(flagOf(key), { print, words }) ? flagOf(key) : undefined;
  const toggle = holder.querySelector("button");
  toggle.textContent = flag ? `⚑ Flagged as ${flag.kind}${store.isKept ? "" : ", until you leave"}` : "Flag";
  toggle.title = flag?.note ?? "As wrong, outdated or private";
  holder.toggleAttribute("data-flagged", Boolean(flag));
}

/**
 * The button that flags a file.
 * @param {{key: string, project: string, print: string, words: string}} file
 * @param {(form: HTMLElement) => void} insert Puts the form on the page.
 */
export function flagging(file, insert) {
  let open;
  function close() {
    open.remove();
    open = null;
    keepDraft(file.key, null);
    toggle.ariaExpanded = "false";
    toggle.focus();
  }
  function show() {
    open = form(file, close);
    insert(open);
    toggle.ariaExpanded = "true";
  }
  const toggle = button("", () => {
    if (open) return close();
    show();
    open.querySelector("textarea").focus();
  });
  toggle.ariaExpanded = "false";
  if (draftOf(file.key)) queueMicrotask(show); // once the caller has placed the button
  const holder = element("span", { "data-am-flag": file.key, "data-am-print": file.print, "data-am-words": file.words }, toggle);
  paintFlag(holder);
  return holder;
}
