// One row of the digest, in the markup of templates/change.html.
import { dayLabel } from "./days.js";
import { changesOf, netVerb } from "./digest-data.js";
import { difference } from "./digest-diff.js";
import { element } from "./dom.js";
import { flagging } from "./flags.js";
import { assets, load, mount, root } from "./loader.js";

const LONG = { characters: 600, lines: 8 };

const fact = (...children) => element("span", {}, ...children);
const remark = (text) => element("em", { class: "am-diff__masked" }, text);

async function detailsOf({ file }) {
  const part = await load(`${mount}projects/${encodeURIComponent(file.project)}/changes--${file.part}.js`);
  return part[file.key] ?? { title: file.key }; // the site was rebuilt between two requests
}

/** HTML that the build has made safe, with its links led from `base`. */
function fragment(html, base) {
  const holder = element("template");
  holder.innerHTML = html;
  for (const name of ["href", "src"]) {
    for (const node of holder.content.querySelectorAll(`[${name}]`)) {
      const url = node.getAttribute(name);
      if (URL.canParse(url, base)) node.setAttribute(name, new URL(url, base).href);
    }
  }
  return holder.content;
}

/** What a file's changes in the range add up to. */
async function netNodes(span, { lines, texts = {}, html = {}, maskedAt = [] }) {
  const changes = changesOf(span);
  const verb = netVerb(changes);
  const text = (print, versions) => versions[print?.split("+")[0]]?.map((at) => lines[at]).join("\n");
  if (verb === "Added" || verb === "Deleted") {
    const whole = text(verb === "Added" ? changes[0].after : changes[0].before, html);
    return whole ? [fragment(whole, root + (span.file.url ?? ""))] : [];
  }
  const first = changes.findLast(({ before }) => before);
  const [before, after] = [text(first?.before, texts), text(changes[0].after, texts)];
  if (before === undefined || after === undefined) return [];
  const nodes = difference(await load(`${assets}diff.js`), before, after);
  if (maskedAt.some((at) => at >= span.newest && at <= span.oldest)) nodes.unshift(remark("A masked value changed."));
  if (!nodes.length && verb === "Changed") nodes.push(remark("It changed, and changed back."));
  if (first !== changes.findLast((change) => change.verb !== "Saved")) nodes.unshift(remark("Earlier changes have no diff."));
  return nodes;
}

function folded(nodes) {
  const box = element("div", { class: "am-diff", dir: "auto" }, ...nodes);
  const text = box.querySelector(".am-whole") ? box.textContent.trim().replace(/\n+/g, "\n") : box.textContent;
  // The start of a new text says what it is about. The start of an edit says nothing of its rest.
  const room = box.querySelector("ins, del") ? 2 : 1;
  const isLong = text.length > room * LONG.characters || text.split("\n").length > room * LONG.lines;
  const fold = isLong && element("details", { class: "am-fold am-long" }, element("summary", {}, "Show all"));
  return [box, fold];
}

function comparison(nearby) {
  const item = ([title, url, quote]) =>
    element("li", {}, element("a", { href: root + url, dir: "auto" }, title), " ", quote !== title && fact(quote));
  const summary = element("summary", {}, `Compare with ${nearby.length} related`);
  const list = element("ul");
  const ontoggle = () => list.firstChild ?? list.append(...nearby.map(item));
  return element("details", { class: "am-fold am-change__compare", ontoggle }, summary, list);
}

async function body(span, details, hasLabel) {
  const nodes = await netNodes(span, details);
  return [
    hasLabel && element("p", {}, [details.folder, details.file].filter(Boolean).join(" · ")),
    details.findings && fragment(details.findings, root),
    ...(nodes.length ? folded(nodes) : [details.summary && element("p", { dir: "auto" }, details.summary)]),
    details.compare && comparison(details.compare),
  ];
}

function facts({ spans, changes }, details, labelOf) {
  const [{ file, newest, oldest }] = spans;
  const authors = [...new Set(changes.map(({ author }) => author).filter(Boolean))].join(", ");
  const [, [oldFile, oldFolder] = []] = Object.entries(details.oldFiles ?? {}).findLast(([at]) => +at >= newest && +at <= oldest) ?? [];
  const days = changes.filter(({ verb }) => verb !== "Saved").map(({ day }) => day);
  return [
    file.type !== "index" && element("span", { class: "am-type", "data-type": file.type }, labelOf("type", file.type)),
    fact(labelOf("project", file.project)),
    authors && fact(authors),
    spans.length === 1 && details.folder && details.folder !== authors && fact(details.folder.replace(`${authors} · `, "")),
    days.length > 1 && fact(`${days.length} changes since ${dayLabel(days.sort()[0])}`),
    oldFile && fact("was ", element("code", {}, oldFile), oldFolder && ` in ${oldFolder}`),
    details.isCut && oldest + 1 === file.changes.length && fact("older changes are not listed"),
    newest > 0 && fact("changed again later"),
    !newest && details.isUnrecorded && fact("not recorded yet"),
    details.status && element("span", { class: "am-flag" }, details.status),
    details.isWithheld && element("span", { class: "am-flag am-flag--withheld" }, "not published"),
  ];
}

/** @param {(field: string, value: string) => string} labelOf */
export async function rowElement(row, labelOf, markButton) {
  const all = await Promise.all(row.spans.map(detailsOf));
  const bodies = await Promise.all(row.spans.map((span, at) => body(span, all[at], all.length > 1)));
  const [{ file }] = row.spans;
  const title = file.url
    ? element("a", { href: root + file.url, "data-memory": file.type !== "index", dir: "auto" }, all[0].title)
    : element("b", { dir: "auto" }, all[0].title);
  const item = element(
    "li",
    { class: "am-change", "data-verb": row.verb, "data-am-key": row.id, tabindex: -1 },
    element("div", { class: "am-change__head" }, element("span", { class: "am-verb" }, row.verb), " ", title),
    element("div", { class: "am-row__facts" }, ...facts(row, all[0], labelOf)),
  );
  const flag = file.url && all.length === 1 && flagging(file, (form) => buttons.after(form));
  const buttons = element("div", { class: "am-change__buttons" }, flag, markButton);
  item.append(buttons, ...bodies.flat().filter(Boolean));
  return item;
}
