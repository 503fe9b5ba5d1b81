// Shows the start of a memory, or the linked section, beside a link that is hovered or focused.
import { element } from "./dom.js";
import { mount } from "./loader.js";

const projects = `${mount}projects/`;
const NOT_A_MEMORY = /^[^/]*\/?(?:index\.html)?$|\/(?:page|links)--|\.(?:md|png|jpe?g|gif|webp|avif)$/;
const OPEN_MS = 350;
// In a graph, the reader first looks at the neighbours that a preview would cover.
const OPEN_IN_GRAPH_MS = 1000;
const CLOSE_MS = 200;
const MAX_KEPT = 50;
const MAX_BLOCKS = 40;
const GAP = 8;

const pages = new Map();
let wanted, shown, opening, closing;

const pageOf = (url) => url.origin + url.pathname;

function memoryLink(target) {
  const link = target.closest?.("a[href]");
  if (!link?.pathname || link.closest(".am-preview")) return null;
  const page = pageOf(link);
  const isMemory = page.startsWith(projects) && !NOT_A_MEMORY.test(page.slice(projects.length));
  return (isMemory || link.matches("[data-memory]")) && page !== pageOf(location) ? link : null;
}

// Resolves to nothing where there is no page to be had: the link itself still works.
function read(url) {
  if (!pages.has(url)) {
    if (pages.size >= MAX_KEPT) pages.delete(pages.keys().next().value);
    const page = fetch(url)
      .then((response) => (response.ok ? response.text() : Promise.reject()))
      .then((html) => new DOMParser().parseFromString(html, "text/html"))
      .catch(() => void pages.delete(url));
    pages.set(url, page);
  }
  return pages.get(url);
}

function blocks(body, hash) {
  const heading = hash && [...body.querySelectorAll("[id]")].find(({ id }) => [id, encodeURIComponent(id)].includes(hash));
  if (!heading) return [...body.children];
  const found = [heading];
  for (let next = heading.nextElementSibling; next; next = next.nextElementSibling) {
    if (/^H\d$/.test(next.tagName) && next.tagName <= heading.tagName) break;
    found.push(next);
  }
  return found;
}

function make(page, link) {
  const [title, body] = ["h1.am-title", ".am-body"].map((selector) => page?.querySelector(selector));
  if (!title || !body) return null;
  const part = (name, ...children) =>
    element("div", { class: `am-preview${name}` }, ...children.map((child) => child?.cloneNode?.(true) ?? child));
  const find = (selector) => page.querySelector(selector);
  const text = blocks(body, link.hash.slice(1));
  const isSection = text[0]?.id && link.hash;
  const summary = find(".am-abstract, .am-summary");
  const project = element("span", {}, find(".am-crumbs a:last-child")?.textContent);
  const card = part(
    "",
    part("__title", title.textContent),
    part("__facts", find(".am-facts .am-type"), project, find(".am-facts time")),
    find(".am-notice--withheld") && part("__withheld", find(".am-notice--withheld strong").textContent),
    find(".am-status") && part("__status", ...find(".am-status").childNodes),
    !isSection && summary && part("__summary", ...summary.childNodes),
    part("__text", ...text.slice(0, MAX_BLOCKS)),
  );
  for (const inner of card.querySelectorAll("*")) {
    inner.removeAttribute("id");
    if (inner.matches("pre > code")) inner.tabIndex = 0;
    for (const name of ["href", "src"]) {
      const url = inner.getAttribute(name);
      if (url && /^[.#]/.test(url)) inner.setAttribute(name, new URL(url, link.href).href);
    }
  }
  for (const line of card.children) line.setAttribute("dir", "auto");
  card.firstElementChild.id = "am-preview-title";
  card.classList.add("md-typeset");
  card.setAttribute("role", "tooltip");
  card.setAttribute("aria-labelledby", "am-preview-title");
  return Object.assign(card, { id: "am-preview", popover: "manual", tabIndex: 0 });
}

// Beside a link in a list, where there is room, so that the next entries stay in reach. False if it has no place.
function place(card, link, pointer) {
  const lines = [...link.getClientRects()];
  const line = lines.find((box) => pointer && pointer.y >= box.top && pointer.y <= box.bottom) ?? lines[0];
  const [width, height] = [document.documentElement.clientWidth, innerHeight];
  const clamp = (value, most) => `${Math.max(GAP, Math.min(value, most - GAP))}px`;
  const isListed = link.matches(".md-nav a, .am-rows a, .am-result");
  const room = width - line.right - 3 * GAP;
  if (isListed && room >= 280) {
    card.style.maxWidth = `${room}px`;
    card.style.left = `${line.right + 2 * GAP}px`;
    card.style.top = clamp(line.top - 2 * GAP, height - card.offsetHeight);
    return true;
  }
  // Above or below, it would cover other hits, and a hit has its excerpt.
  if (link.matches(".am-result")) return false;
  const [above, below] = [line.top - 2 * GAP, height - line.bottom - 2 * GAP];
  const isBelow = below >= card.offsetHeight || below >= above;
  card.style.maxHeight = `${Math.min(card.offsetHeight, isBelow ? below : above)}px`;
  card.style.left = clamp(line.left, width - card.offsetWidth);
  card.style.top = `${isBelow ? line.bottom + GAP : line.top - GAP - card.offsetHeight}px`;
  return true;
}

function hide() {
  shown?.card.remove();
  shown?.link.removeAttribute("aria-describedby");
  shown = null;
}

function close() {
  clearTimeout(opening);
  wanted = null;
  hide();
}

function want(link, pointer) {
  if (link === shown?.link) clearTimeout(closing);
  if (link === wanted) return;
  clearTimeout(opening);
  wanted = link;
  if (link === shown?.link) return;
  const open = async () => {
    const page = await read(pageOf(link));
    const card = wanted === link && link.getClientRects().length && make(page, link);
    if (!card) return;
    clearTimeout(closing);
    hide();
    // Outside an open dialog, nothing takes the pointer.
    (link.closest("dialog") ?? document.body).append(card);
    card.showPopover();
    if (!place(card, link, pointer)) return card.remove();
    link.setAttribute("aria-describedby", card.id);
    shown = { link, card, top: link.getBoundingClientRect().top };
  };
  opening = setTimeout(open, link.closest(".am-graph__stage") ? OPEN_IN_GRAPH_MS : OPEN_MS);
}

// After a moment, in which the pointer can cross to the preview.
function leave() {
  clearTimeout(opening);
  clearTimeout(closing);
  wanted = null;
  closing = setTimeout(hide, CLOSE_MS);
}

const isInside = (target) => target instanceof Node && shown?.card.contains(target);
// From file://, no page may fetch another.
const canPreview = location.protocol !== "file:" && "showPopover" in document.body;
const listen = (type, listener) => canPreview && addEventListener(type, listener, true);

listen("pointerover", ({ target, pointerType, buttons, clientY }) => {
  if (pointerType === "touch" || buttons) return;
  const link = isInside(target) ? shown.link : memoryLink(target);
  if (link) want(link, { y: clientY });
});
listen("pointerout", ({ target, relatedTarget }) => {
  const holds = (node) => wanted?.contains(node) || isInside(node);
  if (holds(target) && !holds(relatedTarget)) leave();
});
listen("focusin", ({ target }) => {
  const link = isInside(target) ? shown.link : target.matches?.(":focus-visible") && memoryLink(target);
  if (link) want(link);
});
listen("focusout", ({ target, relatedTarget }) => {
  if ((target === wanted || isInside(target)) && !isInside(relatedTarget)) leave();
});
listen("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (shown?.card.checkVisibility()) {
    // The first Escape is the preview's, and not the search dialog's.
    event.preventDefault();
    event.stopPropagation();
  }
  close();
});
listen("pointerdown", ({ target }) => isInside(target) || close());
listen("click", ({ target }) => target.closest?.("a") && setTimeout(close));
listen("input", close);
listen("scroll", () => shown && Math.abs(shown.link.getBoundingClientRect().top - shown.top) > GAP && close());
window.document$?.subscribe(close);
