// On every page, so it only listens: the rest of search is loaded on first use.
(() => {
  "use strict";
  // Instant navigation may run this script again.
  if (window.agentMemorySearch) return;

  const script = document.currentScript;
  const absolute = (url) => new URL(url || ".", location.href).href;
  const folder = (url) => absolute(url).replace(/\/?$/, "/");
  const search = (window.agentMemorySearch = {
    assets: new URL(".", script.src).href,
    root: folder(script.dataset.root),
    bundle: folder(script.dataset.bundle),
    page: absolute(script.dataset.page),
  });

  const loadScript = (name) =>
    new Promise((onload, onerror) => {
      const src = search.assets + name;
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });

  let loading;
  const load = () =>
    (loading ??= Promise.all(["search-panel.js", "search-views.js"].map(loadScript)).catch(
      (error) => {
        loading = null;
        throw error;
      },
    ));

  // The dialog and its box are made here, so that keys typed while the rest loads are kept.
  let dialog;
  let enterPressed;
  function open() {
    const onPage = document.querySelector("[data-am-search-page] input");
    if (onPage) return onPage.focus(), onPage.select();
    if (!dialog) {
      dialog = document.createElement("dialog");
      dialog.className = "am-search am-search--dialog";
      dialog.setAttribute("aria-label", "Search memory");
      dialog.append(search.box());
      dialog.addEventListener("keydown", (event) => {
        // The theme's one-letter shortcuts must not fire while a hit has the focus.
        event.stopPropagation();
        enterPressed = event.key === "Enter" && !event.isComposing;
      });
    }
    if (!dialog.isConnected) {
      dialog.close();
      document.body.append(dialog);
    }
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("input").select();
    enterPressed = false;
    load().then(
      () => search.showDialog(dialog, enterPressed),
      () => location.assign(search.page),
    );
  }

  search.box = () => {
    const box = document.createElement("div");
    box.className = "am-search__box";
    box.innerHTML = `<span class="am-search-icon"></span><input type="search" name="q"
      aria-label="Search memory" placeholder="Search memory" autocomplete="off"
      autocapitalize="off" spellcheck="false" enterkeyhint="go">`;
    return box;
  };

  const hostHasSearch = () =>
    document.querySelector("[data-md-component=search], #mkdocs-search-query, #rtd-search-form");

  function onKey(event) {
    const target = event.composedPath()[0];
    const typing = target.isContentEditable || target.matches?.("input, textarea, select");
    const command = event.ctrlKey || event.metaKey;
    const wanted = command
      ? event.key?.toLowerCase() === "k" && !event.shiftKey && !event.altKey
      : event.key === "/" && !typing && !hostHasSearch();
    if (!wanted) return;
    event.preventDefault();
    event.stopPropagation();
    open();
  }

  function onClick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!event.target.closest?.(".am-search-button")) return;
    event.preventDefault();
    event.stopPropagation();
    open();
  }

  function onPage() {
    if (/Mac|iPhone|iPad/.test(navigator.platform)) {
      for (const key of document.querySelectorAll(".am-search-button kbd")) key.dataset.keys = "⌘ K";
    }
    const container = document.querySelector("[data-am-search-page]");
    if (!container) return;
    // MkDocs's built-in theme would open its own dialog for `?q=`, over our results.
    if (new URLSearchParams(location.search).get("q")) {
      const theirs = document.getElementById("mkdocs_search_modal");
      theirs?.addEventListener("show.bs.modal", (event) => event.preventDefault(), { once: true });
    }
    load().then(
      () => search.showPage(container),
      () => (container.textContent = "Search could not be loaded. Reload the page to try again."),
    );
  }

  // Capturing puts these before the theme's own shortcuts and instant navigation.
  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
  if (window.document$) window.document$.subscribe(onPage);
  else onPage();
})();
