// The two places where the panel appears: the dialog and the search page.
(() => {
  "use strict";
  const search = window.agentMemorySearch;

  let dialogPanel;
  search.showDialog = (dialog, enterPressed) => {
    dialogPanel ??= furnish(dialog);
    dialogPanel.set({ q: dialogPanel.input.value });
    if (enterPressed) dialogPanel.openFirst();
  };

  function furnish(dialog) {
    const { element } = search;
    const close = element("button", { type: "button", class: "am-search__close" }, "Close");
    const toPage = element("a", { href: search.page }, "Open as a page");
    const key = (name) => element("kbd", {}, name);
    const keys = [key("↑"), key("↓"), " to move ", key("Enter"), " to open ", key("Esc"), " to close"];
    const panel = new search.Panel(dialog, (parameters) => (toPage.href = search.page + parameters));
    panel.input.after(close);
    dialog.append(element("div", { class: "am-search__foot" }, element("span", {}, ...keys), toPage));

    // A drag that selects text in the box and ends on the backdrop is no click on the backdrop.
    let pressed;
    dialog.addEventListener("pointerdown", (event) => (pressed = event.target));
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

  search.showPage = (container) => {
    if (container.querySelector("input")) return;
    container.setAttribute("role", "search");
    container.setAttribute("aria-label", "Memory");
    container.append(search.box());
    container.addEventListener("keydown", (event) => event.stopPropagation()); // As in the dialog.
    let timer;
    const panel = new search.Panel(container, (parameters) => {
      const path = location.pathname;
      const write = () => {
        if (location.pathname === path) history.replaceState(history.state, "", path + parameters);
      };
      // Safari refuses more than 100 changes in ten seconds, which a held key would reach.
      clearTimeout(timer);
      try {
        write();
      } catch {
        timer = setTimeout(write, 10000);
      }
    });
    const given = new URLSearchParams(location.search);
    panel.set(Object.fromEntries(Object.keys(panel.state).map((k) => [k, given.get(k) ?? ""])));
    if (!location.search) panel.input.focus();
  };
})();
