// On every page, so it only listens: the rest of search is loaded on first use.
import { closest, element, isTyping, onEachPage } from "./dom.js";
import { searchPage } from "./loader.js";

// The dialog and its box are made here, so that keys typed while the rest loads are kept.
let dialog;
let enterPressed;
function open() {
  const input = document.querySelector("[data-am-search-page]")?.querySelector("input");
  input?.focus();
  if (input) return input.select();
  if (!dialog) {
    dialog = element("dialog", { class: "am-search am-search--dialog", "aria-label": "Search memory" }, searchBox());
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
  import("./search-views.js").then(
    (views) => views.showDialog(dialog, enterPressed),
    () => location.assign(searchPage),
  );
}

export function searchBox() {
  const box = element("div", { class: "am-search__box" });
  box.innerHTML = `<span class="am-search-icon"></span><input type="search" name="q"
    aria-label="Search memory" placeholder="Search memory" autocomplete="off"
    autocapitalize="off" spellcheck="false" enterkeyhint="go">`;
  return box;
}

const hostHasSearch = () =>
  document.querySelector("[data-md-component=search], #mkdocs-search-query, #rtd-search-form");

function onKey(event) {
  const typing = isTyping(event, "input, textarea, select");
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
  if (!closest(event, ".am-search-button")) return;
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
  import("./search-views.js").then(
    (views) => views.showPage(container),
    () => container.replaceChildren("Search could not be loaded. Reload the page to try again."),
  );
}

// Capturing puts these before the theme's own shortcuts and instant navigation.
addEventListener("keydown", onKey, true);
addEventListener("click", onClick, true);
onEachPage(onPage);
