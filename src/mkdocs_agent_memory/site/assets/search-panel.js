// The filters, status line and hits that the dialog and the search page share.
import { dayLabel } from "./days.js";
import { element } from "./dom.js";
import { root } from "./loader.js";
import { answer } from "./search-answers.js";
import { PASSAGE } from "./search-passage.js";

const FACETS = {
  project: ["Project", "All projects"],
  topic: ["Topic", "All topics"],
  type: ["Type", "All types"],
  author: ["Author", "All authors"],
  agent: ["Agent", "All agents"],
  age: ["Age", "Any time"],
  status: ["Status", "Any status"],
};
const AGES = new Map([
  ["day", "Past 24 hours"],
  ["week", "Past week"],
  ["month", "Past month"],
  ["year", "Past year"],
  ["older", "Over a year ago"],
]);
const SORTS = [["", "Best match"], ["newest", "Newest first"], ["oldest", "Oldest first"]];
const PAGE_SIZE = 10;
const PATIENCE = 60;
const FROM_DISK =
  "Search needs a web server: browsers do not let a page opened from a file read the index. " +
  "Run “python -m http.server” in the site’s folder and open the address that it prints.";
const INDEXING = "Indexing… Results will appear here as soon as the search index is ready.";
const UNREACHABLE =
  "The search index cannot be loaded. Check your connection, and that the whole site was " +
  "published. Still trying…";

const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());
const flag = (text) => element("span", { class: "am-result__flag" }, text);
const signed = (what, { by, date }) => [by ? `${what} by ${by}` : what, dayLabel(date)].join(", ");
const marked = (runs) => runs.map((run, i) => (i % 2 ? element("mark", {}, run) : run));

function hitElement(hit, projects) {
  const url = hit.passage ? hit.url.replace(/#.*/, "") + PASSAGE + encodeURIComponent(hit.passage) : hit.url;
  const [, successor] = hit.successor ?? [];
  const date = hit.modified === null ? null : new Date(hit.modified);
  const day = date?.toUTCString().match(/[1-9]\d? \w+ \d+/)[0]; // As on the pages: 5 Jun 2026
  const link = element(
    "a",
    { class: "am-result", href: root + url },
    element("span", { class: "am-result__title", dir: "auto" }, ...marked(hit.title)),
    element(
      "span",
      { class: "am-result__facts" },
      element("span", { class: "am-type", "data-type": hit.type }, capital(hit.type)),
      element("bdi", {}, projects.get(hit.project)),
      hit.topic && element("bdi", {}, hit.topic),
      hit.author && element("bdi", {}, hit.author),
      date && element("time", { datetime: date.toISOString() }, day),
      hit.withheld && flag("not published"),
      hit.status && flag(successor ? `${hit.status}, see “${successor}”` : hit.status),
      hit.verdict && flag(signed(hit.verdict.verdict === "ok" ? "confirmed" : "marked wrong", hit.verdict)),
      ...hit.findings.slice(0, 1).map((finding) => flag(signed(`${finding.rule}, model-written`, finding))),
    ),
    hit.summary &&
      element("span", { class: "am-result__summary", dir: "auto" }, ...marked(hit.summary), " ", element("span", { class: "am-model" }, "Model-written")),
    element("span", { class: "am-result__excerpt", dir: "auto" }, ...marked(hit.excerpt)),
  );
  return element("li", {}, link);
}

function facetOptions(name, chosen, { counts, projects }) {
  const label = (value) =>
    ({ project: projects.get(value), type: capital(value), status: capital(value), age: AGES.get(value) })[name] ?? value;
  const count = counts.get(name);
  const values = [...new Set([...count.keys(), chosen])].filter(Boolean);
  const ages = [...AGES.keys()];
  values.sort((a, b) =>
    name === "age"
      ? ages.indexOf(a) - ages.indexOf(b)
      : label(a).localeCompare(label(b), undefined, { numeric: true }),
  );
  const text = (value) => `${label(value)} (${(count.get(value) ?? 0).toLocaleString()})`;
  return [new Option(FACETS[name][1], ""), ...values.map((v) => new Option(text(v), v))];
}

function summary({ total, unfiltered, size, corrections, isWeak }) {
  const found = `${total.toLocaleString()} ${isWeak ? "weak " : ""}${total === 1 ? "result" : "results"}`;
  const changes = corrections.map(([typed, meant]) => `“${typed}” to “${meant}”`).join(", ");
  const notes = [isWeak && "There are better ones without these filters", changes && `Corrected ${changes}`];
  if (total) return [found, ...notes].filter(Boolean).join(". ");
  if (!size) return "There is no memory to search yet.";
  if (unfiltered) return `No results with these filters, ${unfiltered.toLocaleString()} without.`;
  return "No results. Try other words.";
}

export class Panel {
  state = { q: "", project: "", topic: "", type: "", author: "", agent: "", age: "", status: "", sort: "" };
  #requests = 0;
  #busy = false;
  #enterPressed = false;

  /** `onChange` gets the state, and `onShow` is called whenever other hits are shown. */
  constructor(container, onChange, onShow) {
    this.container = container;
    this.onChange = onChange;
    this.onShow = onShow;
    this.input = container.querySelector("input");
    const select = (name, label) => element("select", { name, "aria-label": label, hidden: true });
    this.selects = Object.entries(FACETS).map(([name, [label]]) => select(name, label));
    this.sort = select("sort", "Sort");
    this.sort.append(...SORTS.map(([value, label]) => new Option(label, value)));
    const button = (name, label) =>
      element("button", { type: "button", class: `am-search__${name}`, hidden: true }, label);
    this.clear = button("clear", "Clear filters");
    this.more = button("more", "Show more");
    this.status = element("p", { class: "am-search__status", role: "status" });
    this.list = element("ol", { class: "am-search__hits", "aria-label": "Results" });
    this.scroller = element("div", { class: "am-search__results" }, this.list, this.more);
    container.append(
      element("div", { class: "am-search__filters" }, ...this.selects, this.sort, this.clear),
      this.status,
      this.scroller,
    );

    container.addEventListener("input", ({ target }) => this.set({ [target.name]: target.value }));
    container.addEventListener("keydown", (event) => this.#onKey(event));
    this.more.addEventListener("click", () => this.#load(this.list.children.length, 2 * PAGE_SIZE));
    this.clear.addEventListener("click", () => {
      this.set(Object.fromEntries(Object.keys(FACETS).map((name) => [name, ""])));
      this.input.focus();
    });
  }

  /** Resolves once `count` hits are shown, however long the index takes. */
  set(change, count = PAGE_SIZE) {
    Object.assign(this.state, change);
    if (this.input.value !== this.state.q) this.input.value = this.state.q;
    this.#enterPressed = false;
    this.onChange(this.state);
    return this.#load(0, Math.max(count, PAGE_SIZE));
  }

  async #load(start, count) {
    if (location.protocol === "file:") return this.status.replaceChildren(FROM_DISK);
    const request = ++this.#requests;
    this.status.textContent ||= "Searching…";
    this.#setBusy(true);
    let from = start;
    // It stops when the dialog is closed, or the page is left by instant navigation.
    for (let failures = 0; request === this.#requests && this.container.offsetHeight; failures++) {
      const reply = await answer({ ...this.state }, from, start + count - from).catch((error) => ({ error }));
      if (request !== this.#requests) return;
      if (!("error" in reply)) return this.#show(reply, from);
      console.warn(reply.error);
      from = 0;
      await this.#wait(failures, reply.error.isAwaited);
    }
  }

  get isBusy() {
    return this.#busy;
  }

  #setBusy(busy) {
    this.#busy = busy;
    this.list.setAttribute("aria-busy", busy);
  }

  // The first failure mostly means that the site was rebuilt, and a second try mends it.
  #wait(failures, isAwaited) {
    if (failures) {
      this.status.textContent = isAwaited && failures < PATIENCE ? INDEXING : UNREACHABLE;
      this.list.replaceChildren();
      this.more.hidden = true;
    }
    return new Promise((resolve) => setTimeout(resolve, failures < PATIENCE ? Math.min(failures * 50, 500) : 5000));
  }

  #show(reply, start) {
    this.#setBusy(false);
    const items = reply.hits.map((hit) => hitElement(hit, reply.projects));
    if (start) {
      this.list.append(...items);
      items[0]?.firstChild.focus();
    } else {
      this.list.replaceChildren(...items);
      this.scroller.scrollTop = 0;
    }
    this.more.hidden = this.list.children.length >= reply.total;
    this.status.textContent = summary(reply);
    for (const select of this.selects) {
      const chosen = this.state[select.name];
      select.replaceChildren(...facetOptions(select.name, chosen, reply));
      select.value = chosen;
      select.hidden = !chosen && !reply.offered.includes(select.name);
      select.classList.toggle("am-search__chosen", Boolean(chosen));
    }
    this.clear.hidden = !this.selects.some((select) => select.value);
    this.sort.hidden = !reply.size;
    // Without a query nothing matches best, and the newest come first.
    const listing = !this.state.q.trim();
    this.sort.options[0].hidden = this.sort.options[0].disabled = listing;
    const sort = SORTS.some(([value]) => value === this.state.sort) ? this.state.sort : "";
    this.sort.value = sort || (listing ? "newest" : "");
    this.onShow();
    if (this.#enterPressed) this.openFirst();
  }

  // While an answer is awaited, the hits on show belong to an earlier query.
  openFirst() {
    this.#enterPressed = this.#busy;
    if (!this.#busy && this.container.offsetHeight) this.list.querySelector("a")?.click();
  }

  // Arrows move the real focus, so a screen reader reads each hit and every link key works.
  #onKey(event) {
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    if (!this.more.hidden) stops.push(this.more);
    const at = stops.indexOf(event.target);
    if (at < 0) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[at + step]?.focus();
    } else if (at === 0) {
      if (event.key === "Enter") this.openFirst();
    } else if (event.key === "Backspace" || /^\S$/u.test(event.key)) {
      this.input.focus();
    }
  }
}
