// Opens a page at the passage that a hit showed. Unlike a text fragment, it works under instant navigation too.

export const PASSAGE = "#am-passage=";

const bare = (text) => text.normalize().replace(/\s+/g, "");

function rangeOf(passage) {
  const nodes = [];
  let text = "";
  for (const body of document.querySelectorAll(".am-body")) {
    const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      nodes.push({ start: text.length, node: walker.currentNode });
      text += bare(walker.currentNode.textContent);
    }
  }
  // The page may word a link or a mark in the passage differently, so less and less of it will do.
  for (let wanted = bare(passage); wanted.length > 1; wanted = wanted.slice(0, wanted.length / 2)) {
    const at = text.indexOf(wanted);
    if (at < 0) continue;
    const { start, node } = nodes.findLast(({ start }) => start <= at);
    const offset = [...node.textContent.matchAll(/\S/g)][at - start].index;
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    return range;
  }
}

export function showPassage() {
  if (!location.hash.startsWith(PASSAGE)) return;
  const range = rangeOf(new URLSearchParams(location.hash.slice(1)).get("am-passage"));
  // Without the hash, a reload or Back leaves the reader where they had scrolled to.
  history.replaceState(history.state, "", location.pathname + location.search);
  if (!range) return;
  const found = range.startContainer.parentElement;
  for (let fold = found.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  found.closest("p, li, tr, pre, h1, h2, h3, h4, h5, h6")?.classList.add("am-passage");
  const { top, bottom } = range.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight * 0.9) scrollBy(0, top - innerHeight / 3);
}
