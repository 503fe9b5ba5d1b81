// The two places where the panel appears: the dialog and the search page.
import { element, keepInUrl, queryOf } from "./dom.js";
import { searchPage } from "./loader.js";
import { searchBox } from "./search.js";
import { Panel } from "./search-panel.js";

let dialogPanel;
export function showDialog(dialog, enterPressed) {
  dialogPanel ??= furnish(dialog);
  dialogPanel.set({ q: dialogPanel.input.value });
  if (enterPressed) dialogPanel.openFirst();
}

function furnish(dialog) {
  const close = element("button", { type: "button", class: "am-search__close" }, "Close");
  const toPage = element("a", { href: searchPage }, "Open as a page");
  const key = (name) => element("kbd", {}, name);
  const keys = [key("↑"), key("↓"), " to move ", key("Enter"), " to open ", key("Esc"), " to close"];
  const panel = new Panel(dialog, (state) => toPage.setAttribute("href", searchPage + queryOf(state)));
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
    if (leaving || outside || event.target === close) dialog.close();
  });
  // In a search box, the first Escape would only clear the text.
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    dialog.close();
  });
  return panel;
}

export function showPage(container) {
  if (container.querySelector("input")) return;
  container.setAttribute("role", "search");
  container.setAttribute("aria-label", "Memory");
  container.append(searchBox());
  container.addEventListener("keydown", (event) => event.stopPropagation()); // As in the dialog.
  const panel = new Panel(container, keepInUrl);
  const given = new URLSearchParams(location.search);
  panel.set(Object.fromEntries(Object.keys(panel.state).map((k) => [k, given.get(k) ?? ""])));
  if (!location.search) panel.input.focus();
}
