// A reviewer's flags. They stay in the browser, and fix-prompts.js puts them into the prompt.
import { element } from "./dom.js";
import { button } from "./marks.js";
import { Stored } from "./stored.js";

export const KINDS = ["wrong", "outdated", "private"];
export const store = new Stored("flags", ["flags"]);

/** @returns {{project: string, print: string, kind: string, note: string} | undefined} */
export const flagOf = (key) => (KINDS.includes(store.maps.flags.get(key)?.kind) ? store.maps.flags.get(key) : undefined);
export const removeFlag = (key) => store.update(({ flags }) => flags.delete(key));

function form({ key, project, print }, close) {
  const flag = flagOf(key);
  const choice = (kind) =>
    element("label", {}, element("input", { type: "radio", name: "kind", value: kind, checked: kind === (flag?.kind ?? KINDS[0]) }), ` ${kind[0].toUpperCase()}${kind.slice(1)}`);
  const note = element("textarea", { "aria-label": "Note", placeholder: "What should it say instead?", rows: 2, dir: "auto" }, flag?.note);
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
  made.onsubmit = (event) => {
    event.preventDefault();
    const kind = new FormData(made).get("kind");
    close(store.update(({ flags }) => flags.set(key, { project, print, kind, note: note.value.trim() })));
  };
  return made;
}

export function paintFlag(holder) {
  const flag = flagOf(holder.dataset.amFlag);
  const toggle = holder.querySelector("button");
  toggle.textContent = flag ? `⚑ Flagged as ${flag.kind}${store.isKept ? "" : ", until you leave"}` : "Flag";
  toggle.title = flag?.note ?? "As wrong, outdated or private";
  holder.toggleAttribute("data-flagged", Boolean(flag));
}

/**
 * The button that flags a file.
 * @param {{key: string, project: string, print: string}} file
 * @param {(form: HTMLElement) => void} insert Puts the form on the page.
 */
export function flagging(file, insert) {
  let open;
  function close() {
    open.remove();
    open = null;
    toggle.ariaExpanded = "false";
    toggle.focus();
  }
  const toggle = button("", () => {
    if (open) return close();
    open = form(file, close);
    insert(open);
    toggle.ariaExpanded = "true";
    open.querySelector("textarea").focus();
  });
  toggle.ariaExpanded = "false";
  const holder = element("span", { "data-am-flag": file.key }, toggle);
  paintFlag(holder);
  return holder;
}
