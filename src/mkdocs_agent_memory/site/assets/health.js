// Copies a project's prompt. One listener on the document outlives instant navigation.
(() => {
  document.documentElement.classList.add("am-can-copy");
  document.addEventListener("click", async (event) => {
    const button = event.target.closest?.(".am-prompt__copy");
    if (!button) return;
    const text = button.parentElement.querySelector(".am-prompt__text");
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // A site on plain HTTP has no clipboard.
      text.closest("details").open = true;
      getSelection().selectAllChildren(text);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected: copy it";
    }
    setTimeout(() => (button.textContent = "Copy prompt"), 3000);
  });
})();
