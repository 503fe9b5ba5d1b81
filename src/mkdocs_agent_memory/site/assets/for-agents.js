// The button that copies a memory's Markdown. Plain http has no clipboard and file:// no fetch,
// so there only the link beside it shows.
(() => {
  "use strict";
  if (!navigator.clipboard || location.protocol === "file:") return;
  document.documentElement.classList.add("am-can-copy-markdown");

  async function read(url) {
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  async function copy(url) {
    if (!window.ClipboardItem) return navigator.clipboard.writeText(await read(url));
    // Safari allows the write only during the click, so the text has to follow as a promise.
    const blob = read(url).then((text) => new Blob([text], { type: "text/plain" }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
  }

  let timer;
  document.addEventListener("click", async (event) => {
    const button = event.target.closest?.(".am-markdown button");
    if (!button) return;
    const label = (button.dataset.label ??= button.textContent);
    button.textContent = await copy(button.parentElement.querySelector("a").href).then(
      () => "Copied",
      () => "Not copied: use the link",
    );
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = label), 3000);
  });
})();
