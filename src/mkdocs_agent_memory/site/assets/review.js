// Review marks, and stepping through the unreviewed. The list's own code is in changes.js.
(() => {
  "use strict";
  // Instant navigation may run this script again.
  if (window.agentMemoryReview) return;

  const VERSION = 1;
  // Sites that take turns at one address may hold one key with different texts.
  const PRINTS_KEPT = 3;
  const mount = new URL("../../", document.currentScript.src);
  const item = `agent-memory:reviewed:${mount.pathname}`;
  const review = (window.agentMemoryReview = { data: {} });

  let marks = new Map();
  let isStored = true;

  function read() {
    let stored;
    try {
      stored = JSON.parse(localStorage.getItem(item));
    } catch {
      return;
    }
    // A newer release's marks are left alone.
    if (stored?.version > VERSION) isStored = false;
    if (!isStored) return;
    marks = new Map(Object.entries(stored?.marks ?? {}).filter(([, v]) => Array.isArray(v)));
  }

  function write() {
    try {
      const value = JSON.stringify({ version: VERSION, marks: Object.fromEntries(marks) });
      if (isStored) localStorage.setItem(item, value);
    } catch {
      isStored = false;
    }
  }

  review.has = (key, print) => marks.get(key)?.includes(print) ?? false;
  review.warning = () => (isStored ? "" : " This browser cannot keep the marks.");
  review.set = (subjects, isReviewed) => {
    read(); // another tab may have written
    for (const [key, print] of subjects) {
      const others = (marks.get(key) ?? []).filter((one) => one !== print);
      const prints = isReviewed ? [print, ...others].slice(0, PRINTS_KEPT) : others;
      if (prints.length) marks.set(key, prints);
      else marks.delete(key);
    }
    write();
    view?.paint();
  };

  review.subject = (element) => [element.dataset.amKey, element.dataset.amPrint];
  review.toggle = (element) => {
    const subject = review.subject(element);
    review.set([subject], !review.has(...subject));
  };
  review.url = (url) => window.agentMemorySearch.root + url;

  const loading = new Map();
  review.load = (path) => {
    if (!loading.has(path)) {
      const loaded = new Promise((onload, onerror) => {
        const src = new URL(path, mount).href;
        document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
      });
      loading.set(path, loaded);
      loaded.catch(() => loading.delete(path));
    }
    return loading.get(path);
  };

  review.button = (label, onclick) =>
    Object.assign(document.createElement("button"), {
      type: "button",
      className: "am-mark",
      textContent: label,
      onclick,
    });

  review.paintButton = (button, isReviewed) => {
    button.textContent = isReviewed ? "✓ Reviewed" : "Mark reviewed";
    button.title = isReviewed ? "Take the mark back (r)" : "Until its text changes (r)";
    button.toggleAttribute("data-reviewed", isReviewed);
  };

  function memoryView(place) {
    const status = document.createElement("span");
    status.setAttribute("role", "status");
    const mark = review.button("", () => review.toggle(place));
    const next = review.button("Next unreviewed", () => step(1));
    next.title = "Next (j), previous (k)";
    place.replaceChildren(status, mark, next);
    place.hidden = false;

    async function step(direction) {
      try {
        await review.load("changes/queue.js");
      } catch {
        status.textContent = "The list could not be loaded. Try again.";
        return;
      }
      const queue = review.data.queue.filter(([, , url]) => url);
      if (direction < 0) queue.reverse();
      const at = queue.findIndex(([key]) => key === place.dataset.amKey);
      const others = [...queue.slice(at + 1), ...queue.slice(0, Math.max(at, 0))];
      const found = others.find(([key, print]) => !review.has(key, print));
      if (found) location.assign(review.url(found[2]));
      else status.textContent = "Nothing else is unreviewed.";
    }

    function paint() {
      review.paintButton(mark, review.has(...review.subject(place)));
      status.textContent = review.warning();
    }
    return { paint, step, mark: () => review.toggle(place) };
  }

  let view;
  async function onPage() {
    view = null;
    const place = document.querySelector(".am-review");
    const list = document.querySelector("[data-am-changes]");
    if (!place && !list) return;
    read();
    if (list) {
      try {
        await Promise.all(["assets/agent-memory/changes.js", "changes/queue.js"].map(review.load));
      } catch {
        return; // the list reads as it does without scripts
      }
      if (!list.isConnected) return;
    }
    view = list ? review.listView(list) : memoryView(place);
    view.paint();
  }

  addEventListener("keydown", (event) => {
    const target = event.composedPath()[0];
    const typing =
      target.isContentEditable ||
      target.matches?.("input:not([type=checkbox]), textarea, select, dialog *");
    if (!view || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "j" || event.key === "k") view.step(event.key === "j" ? 1 : -1);
    else if (event.key === "r" && !event.repeat) view.mark();
    else return;
    event.preventDefault();
  });

  function refresh() {
    read();
    view?.paint();
  }
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh);
  if (window.document$) window.document$.subscribe(onPage);
  else onPage();
})();
