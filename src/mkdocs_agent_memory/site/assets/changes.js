// The list of changes: filters over all of its pages, and marks on its rows.
import { element, keepInUrl, queryOf } from "./dom.js";
import { load, mount, root } from "./loader.js";
import { isMarked, markButton, paintButton, setMarks, subjectOf, toggle, warning } from "./review.js";

export function listView(container, queue) {
  const tools = container.querySelector(".am-changes__tools");
  const form = tools.querySelector("form");
  const status = tools.querySelector("[role=status]");
  const markAll = tools.querySelector("[data-am-all]");
  const list = container.querySelector("[data-am-list]");
  const unfiltered = [...list.children];
  const rows = () => [...list.querySelectorAll(".am-change")];
  const isOpen = (row) => !isMarked(...subjectOf(row));
  const more = markButton("Show more", () => showMore()?.focus());

  let matches = null; // null without a filter
  let shown = 0;
  let undo = null;

  function unreviewed() {
    const subjects = matches?.map((row) => row.slice(4, 6)) ?? queue;
    const open = subjects.filter(([key, print]) => !isMarked(key, print));
    return [...new Map(open.map((subject) => [subject[0], subject])).values()];
  }

  function paint() {
    for (const row of rows()) {
      const button = row.querySelector(".am-mark") ?? row.appendChild(markButton("", () => toggle(row)));
      row.toggleAttribute("data-reviewed", !isOpen(row));
      paintButton(button, !isOpen(row));
    }
    const left = unreviewed().length;
    const progress = left ? `${left.toLocaleString("en")} to review.` : "Nothing left to review.";
    status.textContent = progress + warning();
    if (left) undo = null;
    markAll.hidden = !left && !undo;
    markAll.textContent = undo ? "Undo" : `Mark ${matches ? "these" : "all"} reviewed`;
  }

  // Returns the first new row.
  function showMore() {
    const first = shown;
    more.remove();
    shown = Math.min(matches.length, shown + Number(container.dataset.size));
    for (let at = first; at < shown; at++) {
      const [day, , , , , , html] = matches[at];
      if (day !== matches[at - 1]?.[0]) {
        list.append(element("h2", { class: "am-day" }, day));
        list.append(element("ul", { class: "am-change-list" }));
      }
      list.lastChild.insertAdjacentHTML("beforeend", html);
      const link = list.lastChild.lastElementChild.querySelector("a");
      if (link) link.href = root + link.getAttribute("href");
    }
    if (shown < matches.length) list.append(more);
    paint();
    return rows()[first];
  }

  const chosen = () => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  let allRows;

  async function filter() {
    try {
      if (queryOf(chosen())) allRows = await load(`${mount}changes/rows.js`);
    } catch {
      status.textContent = "The changes could not be loaded. Try again.";
      return;
    }
    const wanted = chosen(); // which may have changed while that loaded
    if (!queryOf(wanted)) {
      matches = null;
      list.replaceChildren(...unfiltered);
      return paint();
    }
    const fits = (name, value) => !wanted[name] || wanted[name] === value;
    matches = allRows.filter(
      ([, project, author, type, key, print]) =>
        fits("project", project) &&
        fits("author", author) &&
        fits("type", type) &&
        !(wanted.unreviewed && isMarked(key, print)),
    );
    shown = 0;
    const advice = "No change matches. Loosen a filter, or come back when agents have saved more.";
    list.replaceChildren(...(matches.length ? [] : [element("p", { class: "am-empty" }, advice)]));
    showMore();
  }

  const focused = () => document.activeElement?.closest(".am-change");

  function step(direction) {
    const all = direction > 0 ? rows() : rows().reverse();
    const row = all.slice(all.indexOf(focused()) + 1).find(isOpen);
    if (row) {
      row.focus({ preventScroll: true });
      row.scrollIntoView({ block: "nearest" });
    } else if (direction > 0 && more.isConnected) {
      showMore();
      step(1);
    } else if (direction > 0 && !matches && container.dataset.next && unreviewed().length) {
      location.assign(`${new URL(container.dataset.next, location.href)}#am-next`);
    }
    return row;
  }

  function mark() {
    const row = focused();
    if (!row) return step(1);
    toggle(row);
    if (!isOpen(row)) step(1);
  }

  markAll.onclick = () => {
    const taken = undo;
    undo = taken ? null : unreviewed();
    setMarks(taken ?? undo, !taken);
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => {
    keepInUrl(chosen());
    filter();
  };
  list.onkeydown = (event) => {
    if (event.key === "Enter" && event.target.matches(".am-change")) event.target.querySelector("a")?.click();
  };

  const query = new URLSearchParams(location.search);
  for (const field of form.elements) {
    const value = query.get(field.name) ?? "";
    if (field.type === "checkbox") field.checked = Boolean(value);
    else {
      if (![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
      field.value = value;
    }
  }
  tools.hidden = false;
  filter().then(() => {
    if (location.hash !== "#am-next") return;
    history.replaceState(history.state, "", location.href.split("#")[0]);
    step(1);
  });
  return { paint, step, mark };
}
