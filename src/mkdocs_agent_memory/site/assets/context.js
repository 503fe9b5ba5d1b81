// The context page. Sizes, cuts and globs are worked out by the build; this only picks.
import { element, keepInUrl, onEachPage } from "./dom.js";
import { count } from "./wording.js";

const MAX_ROWS = 200;
const KINDS = { user: "User", instructions: "Instructions", import: "Import", rule: "Rule", memory: "Memory" };
const sum = (steps) => steps.reduce((total, step) => total + step.loaded, 0);
const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * Relative to the root, or null for a path that leaves it. The site does not know where a reader
 * keeps the project, so in an absolute path the root is the first folder with one of its `names`.
 */
function normalise(written, names) {
  const path = written.replaceAll("\\", "/");
  const parts = [];
  for (const name of path.split("/")) {
    if (name === "..") {
      if (!parts.pop()) return null;
    } else if (name && name !== ".") parts.push(name);
  }
  if (/^(\/|[a-z]:\/)/i.test(path)) {
    const root = parts.findIndex((part) => names.some((name) => name.toLowerCase() === part.toLowerCase()));
    if (root < 0) return null;
    parts.splice(0, root + 1);
  }
  return parts.join("/") + (parts.length && path.endsWith("/") ? "/" : "");
}

const code = (text) => element("code", {}, text || "the root");
const globsOf = (step) => step.globs.flatMap((glob) => [" or ", code(glob)]).slice(1);

/** Why an agent in `folder` does not come to a step, or nothing if it does. */
function whyUnreached({ folder: own = "", onTouch, onlyHere, skipped }, folder, touched) {
  if (skipped) return [skipped];
  if (onTouch && own !== folder && own.startsWith(folder)) {
    return touched.some((path) => path.startsWith(own)) ? null : ["Waits for a touched path in ", code(own)];
  }
  if (onlyHere && own !== folder) return ["Outside git, it loads only for an agent that starts in ", code(own)];
  return folder.startsWith(own) ? null : ["Loads for an agent that starts in ", code(own)];
}

/** As `select` in instructions/layers.py. It also returns what stays off, each with its `why`. */
function select(steps, folder, touched) {
  const reached = steps.filter((step) => !whyUnreached(step, folder, touched));
  const own = reached.filter((step) => step.kind === "instructions" && !step.fallback);
  function why(step) {
    const unreached = whyUnreached(step, folder, touched);
    if (unreached) return unreached;
    const rival = step.fallback && own.find((one) => folder.startsWith(one.folder ?? "") || one.folder === step.folder);
    if (rival) return ["Passed over, because ", code(rival.file), " loads."];
    const matches = (source) => touched.some((path) => new RegExp(`^${source}$`, "u").test(`${step.base ?? ""}${path}/`));
    return step.globs && !step.patterns?.some(matches) ? ["Waits for ", ...globsOf(step)] : null;
  }
  const key = (step) => `${step.kind === "memory"} ${step.file}`;
  const [on, off] = [new Map(), new Map()];
  for (const step of steps) {
    const told = { ...step, why: why(step) };
    const chosen = told.why ? off : on;
    if (!chosen.has(key(step))) chosen.set(key(step), told);
  }
  return [[...on.values()], [...off.values()].filter((step) => !on.has(key(step)))];
}

function remark(step, folder) {
  if (step.why) return step.importer ? [`Imported by ${step.importer}. `, ...step.why] : [...step.why];
  if (step.lost === "dropped") return ["Dropped: the budget is spent before this file."];
  if (step.lost) return [`Cut off at line ${step.line}: the agent never sees the rest.`];
  if (step.importer) return [`Imported by ${step.importer}`];
  if (step.globs) return ["Switched on by ", ...globsOf(step)];
  return folder.startsWith(step.folder ?? "") ? [] : ["Switched on by a touched path in ", code(step.folder)];
}

/** The project's files that are no step of this agent's at all. */
function unread({ label, steps, memory }, files) {
  const known = new Set(steps.map((step) => step.url));
  const why = (file) => [file.kind === "import" ? `${label} follows no import to this file.` : `${label} does not look for this file.`];
  const others = files.filter((file) => !known.has(file.url)).map((file) => ({ ...file, why: why(file) }));
  return memory ? [...others, { file: "Memory", kind: "memory", why: [memory] }] : others;
}

function row(step, folder) {
  const isOn = !step.why;
  const name = step.url ? element("a", { href: step.url }, step.file) : element("span", {}, step.file);
  const isWhole = !isOn || step.loaded === step.size;
  const size = step.size !== undefined && `${isWhole ? "" : `${step.loaded.toLocaleString("en")} of `}${count(step.size, "byte")}`;
  const facts = element(
    "span",
    { class: "am-row__facts" },
    step.withheld && element("span", { class: "am-flag am-flag--withheld" }, "not published"),
    element("span", { class: "am-type" }, KINDS[step.kind] + (step.lost && isOn ? `, ${step.lost}` : "")),
    size && element("span", { class: "am-layer__size" }, size),
  );
  const words = remark(step, folder);
  if (!isWhole && !step.lost) words.push(`${words.length ? ". " : ""}Its comments or frontmatter are hidden.`);
  const item = element("li", {}, element("span", { class: "am-row__title" }, name), facts, words.length && element("p", {}, ...words));
  return marked(item, step, isOn);
}

function marked(made, step, isOn) {
  Object.assign(made.dataset, { kind: step.kind, status: isOn ? (step.lost ?? "loaded") : "off" });
  return made;
}

function list(steps, folder, isOn) {
  const rows = (some) => some.map((step) => row(step, folder));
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

function show(container, { agents, files, names }, fields) {
  const part = (name) => container.querySelector(`.am-context__${name}`);
  const agent = agents[fields.agent.value];
  const { about, budget, steps, needsRoot } = agent;
  const written = fields.touched.value.split("\n").map((line) => line.trim()).filter(Boolean);
  const paths = written.map((path) => normalise(path, names));
  const touched = paths.filter(Boolean);
  const [on, off] = select(steps, fields.folder.value, touched);
  off.push(...unread(agent, files));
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
    result.push(...list(on, fields.folder.value, true));
  }
  if (off.length) result.push(element("section", { class: "am-panel" }, element("h2", {}, "Not loaded"), ...list(off, fields.folder.value, false)));
  part("result").replaceChildren(...result);
  const options = touched.map((path) => ` --touched ${quoted(path)}`).join("");
  const folder = quoted(fields.folder.value.replace(/^-/, "./-") || ".");
  part("command").textContent = `agent-memory context ${folder} --agent ${fields.agent.value}${needsRoot ? " --root ." : ""}${options}`;
}

function onPage() {
  const container = document.querySelector("[data-am-context]");
  if (!container) return;
  const data = JSON.parse(container.dataset.amContext);
  const form = container.querySelector("form");
  const fields = [...form.querySelectorAll("select"), form.querySelector("textarea")];
  const asked = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = asked.getAll(field.name).join("\n");
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
  }
  form.hidden = false;
  form.oninput = () => {
    keepInUrl(Object.fromEntries(fields.map(({ name, value }) => [name, value])));
    show(container, data, form.elements);
  };
  show(container, data, form.elements);
}

onEachPage(onPage);
