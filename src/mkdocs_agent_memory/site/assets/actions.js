// The controls above a file: flags, its path, the editor, and the quiet line that hides them.
import { closest, element, onCopyButton, onEachPage } from "./dom.js";
import { flagging, followRenames, paintFlag, store } from "./flags.js";
import { copyText } from "./health.js";
import { onStored, recall, remember, Stored } from "./stored.js";
import { resumeTyping } from "./typing.js";

const EDITORS = { vscode: "VS Code", cursor: "Cursor", windsurf: "Windsurf", vscodium: "VSCodium", zed: "Zed" };
const choices = new Stored("choices", ["choices"]);

function editor() {
  const chosen = choices.maps.choices.get("editor");
  return Object.hasOwn(EDITORS, chosen) ? chosen : "vscode";
}

function editorChoice() {
  const options = Object.entries(EDITORS).map(([value, name]) => element("option", { value, selected: value === editor() }, name));
  const onchange = ({ target }) => choices.update((maps) => maps.choices.set("editor", target.value));
  return element("select", { "aria-label": "Editor", onchange }, ...options);
}

function paint() {
  store.read();
  choices.read();
  for (const holder of document.querySelectorAll("[data-am-flag]")) paintFlag(holder);
  for (const link of document.querySelectorAll("[data-am-editor]")) {
    link.setAttribute("href", link.getAttribute("href").replace(/^\w+/, editor()));
  }
  const list = document.querySelector("[data-am-flags]");
  if (list && (store.maps.flags.size || !list.hidden)) import("./fix-prompts.js").then(({ showFlags }) => showFlags(list));
}

onEachPage(() => {
  paint();
  if (document.querySelector(".am-controls")) followRenames();
  for (const controls of document.querySelectorAll(".am-controls")) {
    const { amKey: key, amProject: project, amPrint: print, amWords: words } = controls.dataset;
    controls.querySelector(".am-flagging").replaceChildren(flagging({ key, project, print, words }, (form) => controls.append(form)));
    controls.querySelector(".am-path:not(:has(select))")?.append(editorChoice());
  }
  // Who has asked for the controls, or comes from the digest or a finding, is reviewing.
  const quiet = /** @type {HTMLDetailsElement} */ (document.querySelector("[data-am-follows-review]"));
  if (!quiet) return;
  quiet.open ||= Boolean(recall("reviewing"));
  quiet.ontoggle = () => remember("reviewing", quiet.open);
});
addEventListener("click", (event) => closest(event, ":is(.am-change, .am-health) a") && remember("reviewing", true), true);
onStored(paint);
resumeTyping();
onCopyButton(".am-path__copy", (button) => copyText(button.parentElement.querySelector("code")));
