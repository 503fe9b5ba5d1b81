// What each kind of graph shows, and the filters above it.
import { element, keepInUrl, queryOf } from "./dom.js";
import { Drawing } from "./graph-drawing.js";
import { flank } from "./graph-layout.js";
import { load, root } from "./loader.js";
import { count, matcher } from "./wording.js";

const MAX_LINKS = 1500;
const WIDTH_PER_HUB = 80;
// Among more nodes than this, those without links stand aside, and are named only on zooming in.
const FEW = 30;
const UNWRITTEN = "not-written";

function showNeighbourhood(d3, container, box) {
  const own = { title: "This memory", type: container.dataset.own, isOwn: true, radius: 9 };
  const items = [...container.querySelectorAll("li")];
  const others = items.map((item) => ({
    title: item.firstElementChild.textContent,
    type: item.firstElementChild.dataset.type,
    url: item.firstElementChild.href,
    withheld: Boolean(item.querySelector(".am-flag")),
    way: item.dataset.way,
    radius: 6,
  }));
  const nodes = [own, ...others];
  const links = others.flatMap((node, at) => [
    ...(node.way === "in" ? [] : [{ source: own, target: node }]),
    ...(node.way === "out" ? [] : [{ source: node, target: own }]),
    ...items[at].dataset.to.split(" ").filter(Number).map((to) => ({ source: node, target: nodes[to], isFaint: true })),
  ]);
  box.style.setProperty("--am-rows", flank(own, others));
  new Drawing(d3, box, { isFlanked: true }).draw(nodes, links);
}

function projectNodes(data, size) {
  return data.projects.map(({ id, name, counts }) => {
    const total = counts.reduce((sum, [, some]) => sum + some, 0);
    const [url, note] = [`?project=${encodeURIComponent(id)}`, count(total, "memory", "memories")];
    return { title: name, project: id, counts, total, url, note, radius: size(total), rank: 1e6 + total };
  });
}

function ofProjects(data) {
  const scale = Math.min(22, 80 / Math.sqrt(data.projects.length));
  const nodes = projectNodes(data, Math.sqrt);
  const largest = Math.max(...nodes.map((node) => node.radius));
  for (const node of nodes) node.radius = 5 + (scale * node.radius) / largest;
  const links = data.crossings.map(([from, to]) => ({ source: nodes[from], target: nodes[to] }));
  return { nodes, links, isOfProjects: true };
}

function ofMemories(data) {
  const nodes = data.nodes.map(([title, type, url, withheld]) => (
    { title, type, url: url && root + url, withheld, rank: 0 }
  ));
  const links = data.targets.flatMap((targets, from) => targets.map((to) => ({ source: nodes[from], target: nodes[to] })));
  for (const { source, target } of links) for (const end of [source, target]) end.rank++;
  const most = nodes.reduce((rank, node) => Math.max(rank, node.rank), 16);
  for (const node of nodes) node.radius = 3 + 13 * (node.rank / most) ** 0.65;
  // On the whole site's graph, each project holds its memories together.
  let next = 0;
  for (const hub of data.projects ? projectNodes(data, () => 12) : []) {
    for (const target of nodes.slice(next, next + hub.total)) links.push({ source: hub, target, isFaint: true });
    next += hub.total;
    nodes.push(hub);
  }
  return { nodes, links };
}

// At most `limit` nodes: from the best connected one outwards, so that what shows is joined.
function choose(matches, links, limit) {
  matches.sort((a, b) => b.rank - a.rank);
  if (matches.length <= limit) return matches;
  const around = new Map(matches.map((node) => [node, []]));
  for (const { source, target } of links) {
    if (!around.has(source) || !around.has(target)) continue;
    around.get(source).push(target);
    around.get(target).push(source);
  }
  const chosen = new Set();
  for (const node of matches) {
    for (const other of [node, ...around.get(node).slice(0, 12)]) if (chosen.size < limit) chosen.add(other);
  }
  return [...chosen].sort((a, b) => b.rank - a.rank);
}

// Copies, since the layout changes them while the last picture is still on screen.
// The best connected are the hubs, and in a crowded box all are drawn smaller.
function fitted(nodes, box) {
  const { clientWidth: width, clientHeight: height } = box;
  const scale = Math.max(0.65, Math.min(1, Math.sqrt((width * height) / nodes.length) / (nodes.every((node) => node.counts) ? 100 : 55)));
  const ranked = nodes.filter((node) => node.rank > 1 && !node.counts);
  const hubs = new Set((ranked.length ? ranked : nodes.filter((node) => node.counts)).slice(0, Math.max(5, width / WIDTH_PER_HUB)));
  const isAside = (node) => !node.rank && nodes.length > FEW && nodes[0].rank > 0;
  return new Map(nodes.map((node) => [node, { ...node, radius: node.radius * scale, isHub: hubs.has(node), isAside: isAside(node) }]));
}

function describe(scene, matches, shown) {
  const memories = matches.filter((node) => node.type).length;
  const what = scene.isOfProjects ? count(matches.length, "project") : count(memories, "memory", "memories");
  if (!matches.length) return "Nothing matches. Clear the filter, or switch a type back on.";
  if (shown.length < matches.length) return `${what}, of which the ${scene.isOfProjects ? "largest" : "best connected"} are drawn. Filter to find the others.`;
  return scene.isOfProjects ? `${what}. Choose one to see its memories.` : `${what}.`;
}

function showWhole(d3, box, data) {
  const drawing = new Drawing(d3, box, { ownsScrolling: Boolean(data.projects) });
  const input = element("input", { type: "search", "aria-label": "Filter the graph", autocomplete: "off" });
  const legend = element("div", { class: "am-graph__legend", role: "group", "aria-label": "Types to show" });
  const status = element("p", { class: "am-graph__status", role: "status" });
  const bar = element("div", { class: "am-graph__bar" }, input, legend);
  box.before(bar);
  box.after(status);
  // The choices are in the URL, so a reader who follows a node can come back to them.
  let hidden, scene;
  let project = "";

  function remember() {
    keepInUrl({ project, filter: input.value, hide: [...hidden].map((type) => type || UNWRITTEN).join() });
  }

  function update() {
    const isTyped = matcher(input.value);
    const matches = scene.nodes.filter((node) => !hidden.has(node.type) && isTyped(node.title));
    const shown = choose(matches, scene.links, data.limit);
    const copies = fitted(shown, box);
    const links = scene.links
      .filter((link) => copies.has(link.source) && copies.has(link.target))
      .map((link) => ({ ...link, source: copies.get(link.source), target: copies.get(link.target) }));
    const stride = Math.ceil(links.length / MAX_LINKS);
    const aside = [...copies.values()].some((node) => node.isAside) ? " Those in rows at the bottom have no links." : "";
    status.textContent = describe(scene, matches, shown) + aside + (stride > 1 ? " Some links are left out." : "");
    drawing.draw([...copies.values()], links.filter((_, at) => at % stride === 0));
  }

  function toggle(type) {
    const label = type ? type[0].toUpperCase() + type.slice(1) : "Not written yet";
    const button = element("button", { type: "button", class: type ? "am-count" : "am-count am-count--hollow", "data-type": type || null, "aria-pressed": String(!hidden.has(type)) }, label);
    button.onclick = () => {
      if (!hidden.delete(type)) hidden.add(type);
      button.setAttribute("aria-pressed", String(!hidden.has(type)));
      remember();
      update();
    };
    return button;
  }

  function enter(source, id = "") {
    const asked = new URLSearchParams(location.search);
    hidden = new Set(asked.get("hide")?.split(",").map((type) => (type === UNWRITTEN ? "" : type)));
    input.value = asked.get("filter") ?? "";
    scene = source.nodes ? ofMemories(source) : ofProjects(source);
    project = id;
    if (data.projects) remember();
    input.placeholder = scene.isOfProjects ? "Filter projects" : "Filter by title";
    const present = new Set(scene.nodes.flatMap((node) => node.counts?.map(([type]) => type) ?? node.type));
    const types = [...new Set(["project", "feedback", "reference", "user", ...[...present].filter(Boolean).sort(), ""])];
    const key = (type) => element("span", { class: "am-count", "data-type": type }, toggle(type).textContent);
    legend.replaceChildren(...types.filter((type) => present.has(type)).map(scene.isOfProjects ? key : toggle));
    update();
  }

  input.oninput = () => {
    if (!scene) return;
    remember();
    update();
  };
  if (data.projects) bar.prepend(projectMenu(box, data, enter, status));
  else enter(data);
}

function projectMenu(box, data, enter, status) {
  const options = data.projects.map(({ id, name }) => new Option(name, id));
  const menu = element("select", { "aria-label": "Project" }, new Option("All projects", ""), ...options);

  async function open(id) {
    const project = data.projects.find((one) => one.id === id);
    const wanted = project ? id : "";
    menu.value = wanted;
    box.setAttribute("aria-busy", "true");
    const source = project ? await load(root + project.data).catch(() => null) : data;
    if (menu.value !== wanted) return;
    if (source) return enter(source, wanted);
    box.setAttribute("aria-busy", "false");
    status.textContent = "This project's graph could not be loaded. Reload the page to try again.";
  }

  const follow = () => open(new URLSearchParams(location.search).get("project"));

  // A step of its own, for Back. It leaves the filter behind, which would hide the project's memories.
  function go(id) {
    history.pushState(history.state, "", location.pathname + queryOf({ project: id }));
    follow();
  }

  const page = location.pathname;
  addEventListener("popstate", () => box.isConnected && location.pathname === page && follow());
  menu.onchange = () => go(menu.value);
  box.addEventListener("click", (event) => {
    const id = event.target.closest("[data-project]")?.dataset.project;
    if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.detail) menu.focus(); // the node that has the keyboard's focus is about to go
    go(id);
  });
  follow();
  return menu;
}

export function showGraph(container, d3, data) {
  const box = container.querySelector(".am-graph__box");
  if (box.querySelector(".am-graph__stage")) return;
  if (data) showWhole(d3, box, data);
  else showNeighbourhood(d3, container, box);
}
