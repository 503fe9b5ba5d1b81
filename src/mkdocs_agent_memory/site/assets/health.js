// Copies a project's prompt, and counts the findings on the local overview.
import { onCopyButton, onEachPage } from "./dom.js";
import { load } from "./loader.js";

/** Copies an element's text, and resolves to what a button should say of it. */
export async function copyText(holder) {
  try {
    await navigator.clipboard.writeText(holder.textContent);
    return "Copied";
  } catch {
    // A site on plain HTTP has no clipboard.
    holder.closest("details")?.setAttribute("open", "");
    getSelection().selectAllChildren(holder);
    return document.execCommand("copy") ? "Copied" : "Selected: copy it";
  }
}

document.documentElement.classList.add("am-can-copy");
onCopyButton(".am-prompt__copy", (button) => copyText(button.parentElement.querySelector(".am-prompt__text")));
onEachPage(async () => {
  const link = /** @type {HTMLElement} */ (document.querySelector("[data-am-tally]"));
  if (link) link.textContent = `Health: ${await load(new URL(link.dataset.amTally, location.href).href)}`;
});
