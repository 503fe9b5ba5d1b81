// On every page, so it only listens: the rest of search is loaded on first use.
import { closest, element, isTyping, onEachPage, queryOf } from "./dom.js";
import { searchPage } from "./loader.js";
import { PASSAGE, showPassage } from "./search-passage.js";

// The search on this page of this tab, for a reload or Back. A browser may refuse storage.
const key = () => `agent-memory:search:${location.pathname}`;

export function kept() {
  try {
    return JSON.parse(sessionStorage.getItem(key()));
  } catch {
    return null;
  }
}

export function keep(view) {
  try {
    sessionStorage.setItem(key(), JSON.stringify(view));
  } catch {
    // Then a reload starts afresh.
  }
}

// The dialog and its box are made here, so that keys typed while the rest loads are kept.
let dialog;
let enterPressed;
function open(query = "") {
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
    (views) => views.showDialog(dialog, query, enterPressed),
    () => location.assign(searchPage + query),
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
  const link = closest(event, ".am-search-button, a[data-am-search]");
  if (!(link instanceof HTMLAnchorElement)) return;
  if (link.search && document.querySelector("[data-am-search-page]")) return;
  event.preventDefault();
  event.stopPropagation();
  open(link.search);
}

// A host site's own search has only the titles and descriptions of memories.
function offerOurs(query) {
  const theirs = document.querySelector(".md-search-result__list, #mkdocs-search-results");
  document.querySelector(".am-search-offer")?.remove();
  if (!query?.trim()) return;
  const link = element("a", { href: searchPage + queryOf({ q: query }) }, `Search all of memory for “${query}”`);
  theirs?.after(element("p", { class: "am-search-offer" }, link));
}

function onHostInput(event) {
  const input = closest(event, ".md-search__input, #mkdocs-search-query");
  if (input instanceof HTMLInputElement) offerOurs(input.value);
}

let isReturn = performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type !== "navigate");
let shownPath;

function resume() {
  if (!isReturn && kept()) keep(null);
  if (kept()?.isOpen && !document.querySelector("[data-am-search-page]")) open();
  isReturn = false;
  shownPath = location.pathname;
}

// Instant navigation goes to a hit's passage by a fragment, which fires `popstate` as Back does.
function onReturn() {
  isReturn ||= !location.hash.startsWith(PASSAGE) && location.pathname !== shownPath;
}

function onPage() {
  resume();
  // Instant navigation scrolls to the top after this.
  setTimeout(showPassage);
  offerOurs(new URLSearchParams(location.search).get("q"));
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
addEventListener("input", onHostInput, true);
addEventListener("hashchange", showPassage);
addEventListener("popstate", onReturn);
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  isReturn = true;
  resume();
});
onEachPage(onPage);
