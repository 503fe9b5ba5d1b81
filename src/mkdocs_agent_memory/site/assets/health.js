// Copies a project's prompt.
import { onCopyButton } from "./dom.js";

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
