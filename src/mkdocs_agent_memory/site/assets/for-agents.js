// The button that copies a memory's Markdown. Plain http has no clipboard and file:// no fetch,
// so there only the link beside it shows.
import { onCopyButton } from "./dom.js";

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

if (navigator.clipboard && location.protocol !== "file:") {
  document.documentElement.classList.add("am-can-copy-markdown");
  onCopyButton(".am-markdown button", (button) =>
    copy(button.parentElement.querySelector("a").href).then(() => "Copied", () => "Not copied: use the link"),
  );
}
