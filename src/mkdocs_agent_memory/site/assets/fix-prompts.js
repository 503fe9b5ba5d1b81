// Lists the reviewer's flags, and adds them to each project's prompt. site/pages/health.py has the data.
import { loadFiles } from "./digest-files.js";
import { element } from "./dom.js";
import { flagOf, followRenames, KINDS, removeFlag, stands, store } from "./flags.js";
import { load, mount, root } from "./loader.js";
import { button } from "./marks.js";

// As in checks/prompt.py: what could close the block, pass for a tag, break a line or hide text.
const UNSAFE = /[`<>@\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const escaped = (text) => text.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");
const record = (fields) => JSON.stringify(fields).replace(UNSAFE, escaped);

function promptWith({ prompt, advice }, flags) {
  const blocks = KINDS.map((kind) => {
    const records = flags.filter((flag) => flag.kind === kind).map(({ where, note }) => record({ ...where, note: note || undefined }));
    return records.length ? `\nflagged as ${kind}: ${advice[kind]}\n\`\`\`json\n${records.join("\n")}\n\`\`\`\n` : "";
  });
  return prompt + blocks.join("");
}

/** The same markup as in templates/health.html. */
function promptElement(name, text) {
  return element(
    "div",
    { class: "am-prompt" },
    element("button", { type: "button", class: "am-prompt__copy", "aria-label": `Copy prompt for ${name}`, "aria-live": "polite" }, "Copy prompt"),
    element(
      "details",
      { class: "am-fold" },
      element("summary", {}, element("b", {}, name), "its findings and your flags"),
      element("div", { class: "am-prompt__text", tabindex: 0, role: "group", "aria-label": `Prompt for ${name}` }, text),
    ),
  );
}

function flagElement({ key, kind, note, title, url, isLapsed }) {
  return element(
    "li",
    {},
    element("span", { class: "am-flag" }, kind),
    url ? element("a", { href: root + url, dir: "auto" }, title) : element("b", {}, key),
    element("span", { dir: "auto" }, note),
    isLapsed && element("em", {}, `${url ? "Changed" : "Gone"} since, so not in the prompt.`),
    button("Remove", () => removeFlag(key)),
  );
}

const promptData = (project) => load(`${mount}projects/${encodeURIComponent(project)}/fix--prompt.js`).catch(() => null);

async function described(key) {
  const flag = flagOf(key);
  const [data, files] = await Promise.all([promptData(flag.project), loadFiles()]);
  const [title, url, print, where] = data?.files[key] ?? [];
  const isLapsed = !url || !stands(flag, { print, words: files?.get(key)?.words });
  return { ...flag, key, title, url, print, where, data, isLapsed };
}

/** Every flag, with what the site has of its file now. */
export async function describedFlags() {
  await followRenames();
  return Promise.all([...store.maps.flags.keys()].filter(flagOf).map(described));
}

function projectNodes(project, flags) {
  const standing = flags.filter(({ isLapsed }) => !isLapsed);
  const [{ data }] = flags;
  const prompt = standing.length > 0 && promptElement(data.name, promptWith(data, standing));
  return { project, prompt, list: element("ul", {}, ...flags.map(flagElement)) };
}

let turn = 0;

/** A project with flags has its prompt here, in place of the one with its findings alone. */
export async function showFlags(holder) {
  const own = ++turn;
  const only = holder.dataset.amProject;
  const flags = (await describedFlags()).filter(({ project }) => !only || project === only);
  if (own !== turn) return;
  const projects = [...new Set(flags.map(({ project }) => project))].sort();
  const parts = projects.map((id) => projectNodes(id, flags.filter(({ project }) => project === id)));
  holder.hidden = !flags.length;
  const heading = element("p", {}, element("strong", {}, `Your flags (${flags.length}).`), " Paste a project's prompt into an agent that runs in that project.");
  holder.replaceChildren(heading, ...parts.flatMap(({ prompt, list }) => [prompt, list]).filter(Boolean));
  for (const plain of document.querySelectorAll(".am-prompts .am-prompt")) {
    plain.hidden = parts.some(({ project, prompt }) => prompt && project === plain.dataset.amProject);
  }
}
