// The digest: one row for each memory that changed in a range, with marks on the rows.
import { dayHeading, dayOfIso } from "./days.js";
import { isConfirmed, isReviewed, marksFor, rowsOf } from "./digest-data.js";
import { offerDownload } from "./digest-download.js";
import { restorePlace, savedPlace, savePlace } from "./digest-place.js";
import { rowElement } from "./digest-rows.js";
import { element, keepInUrl, queryOf } from "./dom.js";
import { button, paintButton, setMarks, warning } from "./marks.js";

/** From the URL. A later page of the plain list opens at the days that it covers. */
function fillForm(form, { from, to }) {
  const query = new URLSearchParams(!location.search && from ? { from: dayOfIso(from), to: dayOfIso(to) } : location.search);
  const ranges = [...form.elements.range.options].map(({ value }) => value);
  if (!ranges.includes(query.get("range"))) query.set("range", query.get("from") || query.get("to") ? "dates" : "review");
  for (const field of form.elements) {
    const value = query.get(field.name) ?? "";
    if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
  }
}

/** The choices, once the fields that the range has no use for are out of the way. */
function readForm(form) {
  const { range, from, to, unreviewed } = form.elements;
  for (const field of [from, to, unreviewed]) {
    field.disabled = field === unreviewed ? range.value === "review" : range.value !== "dates";
    field.parentElement.hidden = field.disabled;
  }
  return /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
}

export function digestView(container, files, isReturn) {
  const size = Number(container.dataset.size);
  const tools = container.querySelector(".am-changes__tools");
  const form = tools.querySelector("form");
  const status = tools.querySelector("[role=status]");
  const markAll = tools.querySelector("[data-am-all]");
  const list = container.querySelector("[data-am-list]");
  const more = button("Show more", async () => (await showMore())?.focus());

  let rows = [];
  /** The row of each element on the page. */
  let shown = new Map();
  let isFiltered = false;
  let undo = null;
  let turn = 0;

  const items = () => [...shown.keys()];
  const isOpen = (item) => !isReviewed(shown.get(item));
  const labelOf = (name, value) => [...form.elements[name].options].find((option) => option.value === value)?.text ?? value;

  function paint() {
    if (!turn) return;
    for (const item of items()) {
      item.toggleAttribute("data-reviewed", !isOpen(item));
      paintButton(item.querySelector(".am-change__buttons > .am-mark"), !isOpen(item), isConfirmed(shown.get(item)));
    }
    offerDownload(tools.querySelector(".am-changes__share"), files);
    const left = rows.filter((row) => !isReviewed(row)).length;
    status.textContent = (left ? `${left.toLocaleString("en")} to review.` : "Nothing left to review.") + warning();
    if (left) undo = null;
    markAll.hidden = !left && !undo;
    markAll.textContent = undo ? "Undo" : `Mark ${isFiltered ? "these" : "all"} reviewed`;
  }

  function toggle(row) {
    if (isReviewed(row)) setMarks(row.undo ?? marksFor(row, false));
    else row.undo = setMarks(marksFor(row, true));
  }

  /** Adds rows, to an empty list if `first` is 0. Returns the first new one. */
  async function show(all, first, number) {
    const own = ++turn;
    const next = all.slice(first, first + number);
    const making = next.map((row) => rowElement(row, labelOf, button("", () => toggle(row))));
    const made = await Promise.all(making).catch(() => null);
    if (own !== turn) return; // a later choice has overtaken this one
    if (!made) {
      status.textContent = "The changes could not be loaded. Try again.";
      return;
    }
    rows = all;
    more.remove();
    if (!first) {
      shown = new Map();
      list.replaceChildren();
    }
    for (const [at, item] of made.entries()) {
      if (next[at].day !== rows[first + at - 1]?.day) {
        list.append(element("h2", { class: "am-day" }, dayHeading(next[at].day)), element("ul", { class: "am-change-list" }));
      }
      list.lastChild.append(item);
      shown.set(item, next[at]);
      // A mark folds its row away. One that comes reviewed is there to be read again.
      item.toggleAttribute("data-was-open", isOpen(item));
    }
    if (shown.size < rows.length) list.append(more);
    if (!rows.length) list.append(element("p", { class: "am-empty" }, advice()));
    paint();
    return made[0];
  }

  const showMore = () => show(rows, shown.size, size);
  const advice = () =>
    isFiltered
      ? "No change matches. Widen the range or loosen a filter."
      : "Nothing has changed since your last review. Choose another range to look back.";

  function choose(number) {
    const wanted = readForm(form);
    isFiltered = queryOf(wanted) !== "?range=review" || location.search.includes("unreviewed");
    return show(rowsOf(files.values(), wanted), 0, number);
  }

  const focused = () => document.activeElement?.closest(".am-change");

  async function step(direction) {
    const all = direction > 0 ? items() : items().reverse();
    const item = all.slice(all.indexOf(focused()) + 1).find(isOpen);
    item?.focus({ preventScroll: true });
    item?.scrollIntoView({ block: "nearest" });
    if (!item && direction > 0 && more.isConnected && (await showMore())) step(1);
  }

  function mark() {
    const item = focused();
    if (!shown.has(item)) return step(1);
    toggle(shown.get(item));
    if (!isOpen(item)) step(1);
  }

  markAll.onclick = () => {
    const taken = undo;
    const before = setMarks(taken ?? rows.flatMap((row) => marksFor(row, true)));
    undo = taken ? null : before;
    paint();
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => {
    keepInUrl(readForm(form));
    choose(size);
  };
  list.onkeydown = (event) => {
    if (event.key === "Enter" && event.target.matches(".am-change")) event.target.querySelector(".am-change__head a")?.click();
  };

  fillForm(form, container.dataset);
  tools.hidden = false;
  const place = isReturn && savedPlace();
  choose(Math.max(size, place?.shown ?? 0)).then(() => {
    if (place) restorePlace(items(), place);
    const { pathname } = location;
    const save = () => container.isConnected && location.pathname === pathname && savePlace(items());
    // Instant navigation leaves by a click, and gives no other notice.
    for (const type of ["pagehide", "click", "scrollend"]) addEventListener(type, save, true);
  });
  return { paint, step, mark };
}
