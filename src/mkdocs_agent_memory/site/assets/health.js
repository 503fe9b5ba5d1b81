// Copies a project's prompt.
import { onCopyButton } from "./dom.js";

document.documentElement.classList.add("am-can-copy");
onCopyButton(".am-prompt__copy", async (button) => {
  const text = button.parentElement.querySelector(".am-prompt__text");
  try {
    await navigator.clipboard.writeText(text.textContent);
    return "Copied";
  } catch {
    // A site on plain HTTP has no clipboard.
    text.closest("details").open = true;
    getSelection().selectAllChildren(text);
    return document.execCommand("copy") ? "Copied" : "Selected: copy it";
  }
});
