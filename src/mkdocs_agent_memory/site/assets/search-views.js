// The two places where the panel appears: the dialog and the search page.
import { element, keepInUrl, queryOf } from "./dom.js";
import { searchPage } from "./loader.js";
import { keep, kept, searchBox } from "./search.js";
import { Panel } from "./search-panel.js";

const stateIn = (panel, query) =>
  Object.fromEntries(Object.keys(panel.state).map((name) => [name, new URLSearchParams(query).get(name) ?? ""]));

/** Keeps what a reload or Back should bring back. A hidden panel has lost its scroll position. */
function keepView(panel, scroll) {
  if (!panel.container.offsetHeight || panel.isBusy) return;
  keep({ query: queryOf(panel.state), count: panel.list.children.length, scroll, isOpen: true });
}

let dialogPanel;

/** `query` is that of a link to the search page. Without one, the last search goes on. */
export async function showDialog(dialog, query, enterPressed) {
  const isNew = !dialogPanel;
  dialogPanel ??= furnish(dialog);
  const panel = dialogPanel;
  const typed = panel.input.value;
  const last = query || (isNew ? typed : typed !== panel.state.q) ? null : kept();
  const given = query || last?.query;
  const shown = panel.set(given ? stateIn(panel, given) : { q: typed }, last?.count);
  if (panel.input.value !== typed) panel.input.select();
  if (enterPressed) panel.openFirst();
  await shown;
  if (last && queryOf(panel.state) === last.query) panel.scroller.scrollTop = last.scroll;
}

function furnish(dialog) {
  const close = element("button", { type: "button", class: "am-search__close" }, "Close");
  const toPage = element("a", { href: searchPage }, "Open as a page");
  const key = (name) => element("kbd", {}, name);
  const keys = [key("↑"), key("↓"), " to move ", key("Enter"), " to open ", key("Esc"), " to close"];
  const save = () => keepView(panel, panel.scroller.scrollTop);
  const panel = new Panel(dialog, (state) => toPage.setAttribute("href", searchPage + queryOf(state)), save);
  panel.scroller.addEventListener("scroll", save);
  // A reload may come before any answer has.
  addEventListener("pagehide", () => dialog.open && dialog.isConnected && keep({ ...kept(), query: queryOf(panel.state), isOpen: true }));
  const dismiss = () => {
    keep({ ...kept(), isOpen: false });
    dialog.close();
  };
  panel.input.after(close);
  dialog.append(element("div", { class: "am-search__foot" }, element("span", {}, ...keys), toPage));

  // A drag that selects text in the box and ends on the backdrop is no click on the backdrop.
  let pressed;
  dialog.addEventListener("pointerdown", (event) => {
    pressed = event.target;
  });
  dialog.addEventListener("click", (event) => {
    const newTab = event.ctrlKey || event.metaKey || event.shiftKey;
    const leaving = event.target.closest("a") && !newTab;
    const outside = event.target === dialog && pressed === dialog;
    if (outside || event.target === close) dismiss();
    if (!leaving) return;
    save();
    dialog.close();
  });
  // In a search box, the first Escape would only clear the text.
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    dismiss();
  });
  return panel;
}

export async function showPage(container) {
  if (container.querySelector("input")) return;
  container.setAttribute("role", "search");
  container.setAttribute("aria-label", "Memory");
  container.append(searchBox());
  container.addEventListener("keydown", (event) => event.stopPropagation()); // As in the dialog.
  const path = location.pathname;
  const save = () => location.pathname === path && keepView(panel, scrollY);
  const panel = new Panel(container, keepInUrl, save);
  addEventListener("scroll", save);
  const state = stateIn(panel, location.search);
  const last = kept()?.query === queryOf(state) ? kept() : null;
  if (!location.search) panel.input.focus();
  await panel.set(state, last?.count);
  // The browser tried this itself, when the page was still empty.
  if (last && queryOf(panel.state) === last.query) scrollTo(0, last.scroll);
}
