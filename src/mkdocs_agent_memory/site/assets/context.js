// The context page. Sizes, cuts and globs are worked out by the build; this only picks.
import { element, onEachPage } from "./dom.js";

const MAX_ROWS = 200;
const KINDS = { user: "User", instructions: "Instructions", import: "Import", rule: "Rule", memory: "Memory" };
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const sum = (steps) => steps.reduce((total, step) => total + step.loaded, 0);
const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Relative to the root, or null for a path that leaves it. */
function normalise(written) {
  const path = written.replaceAll("\\", "/");
  if (path.startsWith("/")) return null;
  const names = [];
  for (const name of path.split("/")) {
    if (name === "..") {
      if (!names.pop()) return null;
    } else if (name && name !== ".") names.push(name);
  }
  return names.join("/") + (names.length && path.endsWith("/") ? "/" : "");
}

/** As `select` in context/layers.py. It also returns what stays off. */
function select(steps, folder, touched) {
  const near = steps.filter((step) => folder.startsWith(step.folder ?? ""));
  const hasOwn = near.some((step) => step.kind === "instructions" && !step.fallback);
  const matches = (source) => touched.some((path) => new RegExp(`^${source}$`, "u").test(`${path}/`));
  const key = (step) => `${step.kind === "memory"} ${step.file}`;
  const on = new Map();
  for (const step of near) {
    const isOn = (!step.globs || step.patterns?.some(matches)) && !(step.fallback && hasOwn);
    if (isOn && !on.has(key(step))) on.set(key(step), step);
  }
  return [[...on.values()], near.filter((step) => !step.importer && !on.has(key(step)))];
}

function remark(step, isOn) {
  if (step.lost === "dropped") return ["Dropped: the budget is spent before this file."];
  if (step.lost) return [`Cut off at line ${step.line}: the agent never sees the rest.`];
  if (step.importer) return [`Imported by ${step.importer}`];
  if (step.fallback && !isOn) return ["Passed over, because a CLAUDE.md loads."];
  const globs = (step.globs ?? []).flatMap((glob) => [" or ", element("code", {}, glob)]).slice(1);
  return globs.length ? [isOn ? "Switched on by " : "Waits for ", ...globs] : [];
}

function row(step, isOn) {
  const name = step.url ? element("a", { href: step.url }, step.file) : element("span", {}, step.file);
  const isWhole = !isOn || step.loaded === step.size;
  const size = `${isWhole ? "" : `${step.loaded.toLocaleString("en")} of `}${count(step.size, "byte")}`;
  const facts = element(
    "span",
    { class: "am-row__facts" },
    step.withheld && element("span", { class: "am-flag am-flag--withheld" }, "not published"),
    element("span", { class: "am-type" }, KINDS[step.kind] + (step.lost && isOn ? `, ${step.lost}` : "")),
    element("span", { class: "am-layer__size" }, size),
  );
  const words = remark(step, isOn);
  if (!isWhole && !step.lost) words.push(`${words.length ? ". " : ""}Its comments or frontmatter are hidden.`);
  const item = element("li", {}, element("span", { class: "am-row__title" }, name), facts, words.length && element("p", {}, ...words));
  return marked(item, step, isOn);
}

function marked(made, step, isOn) {
  Object.assign(made.dataset, { kind: step.kind, status: isOn ? (step.lost ?? "loaded") : "off" });
  return made;
}

function list(steps, isOn) {
  const rows = (some) => some.map((step) => row(step, isOn));
  const shown = element(isOn ? "ol" : "ul", { class: "am-rows am-layers" }, ...rows(steps.slice(0, MAX_ROWS)));
  if (steps.length <= MAX_ROWS) return [shown];
  const more = element("button", { class: "md-button" }, `Show all ${count(steps.length, "file")}`);
  more.addEventListener("click", () => {
    for (const item of rows(steps.slice(MAX_ROWS))) shown.append(item);
    shown.children[MAX_ROWS].querySelector("a")?.focus();
    more.remove();
  });
  return [shown, more];
}

function bar(steps, whole) {
  const parts = steps.filter((step) => step.loaded).map((step) => {
    const part = marked(element("span"), step, true);
    part.style.width = `${(100 * step.loaded) / whole}%`;
    part.title = step.file;
    return part;
  });
  return element("div", { class: "am-bar", "aria-hidden": "true" }, ...parts);
}

function show(container, agents, fields) {
  const part = (name) => container.querySelector(`.am-context__${name}`);
  const { about, budget, steps } = agents[fields.agent.value];
  const written = fields.touched.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const paths = written.map(normalise);
  const touched = paths.filter(Boolean);
  const [on, off] = select(steps, fields.folder.value, touched);
  const charged = on.filter((step) => step.kind === "instructions");
  const loaded = on.filter((step) => step.lost !== "dropped");
  part("about").textContent = about;
  part("total").textContent =
    `${count(loaded.length, "file")} loaded, ${count(sum(on), "byte")}.` +
    (budget ? ` Budget: ${sum(charged).toLocaleString("en")} of ${count(budget, "byte")}.` : "");
  const result = [];
  if (paths.includes(null)) {
    const outside = written[paths.indexOf(null)];
    result.push(element("p", { class: "am-notice" }, `${outside} is outside the project. Write it relative to the root.`));
  }
  if (!on.length) {
    result.push(element("div", { class: "am-empty" }, element("p", {}, "This agent loads nothing here. Choose another agent or folder.")));
  } else {
    if (on.length <= MAX_ROWS) result.push(budget ? bar(charged, budget) : bar(on, sum(on)));
    result.push(...list(on, true));
  }
  if (off.length) result.push(element("section", { class: "am-panel" }, element("h2", {}, "Not loaded"), ...list(off, false)));
  part("result").replaceChildren(...result);
  const options = touched.map((path) => ` --touched ${quoted(path)}`).join("");
  const folder = quoted(fields.folder.value.replace(/^-/, "./-") || ".");
  part("command").textContent = `agent-memory context ${folder} --agent ${fields.agent.value}${options}`;
}

function onPage() {
  const container = document.querySelector("[data-am-context]");
  if (!container) return;
  const agents = JSON.parse(container.dataset.amContext);
  const form = container.querySelector("form");
  const update = () => show(container, agents, form.elements);
  form.hidden = false;
  form.addEventListener("input", update);
  addEventListener("pageshow", update, { once: true }); // going back refills the form
  update();
}

onEachPage(onPage);
