// The overview's filter and order. They take in every project, not only those of this page.
import { keepInUrl, onEachPage } from "./dom.js";
import { assets, load, root } from "./loader.js";
import { count, matcher } from "./wording.js";

const ORDERS = new Map([
  ["size", (a, b) => b.memories - a.memories],
  ["name", (a, b) => a.name.localeCompare(b.name, "en", { numeric: true })],
]);

/** Each with its `id`, `name`, `url`, number of `memories` and `card`, as the overview orders them. */
export const loadProjects = () => load(`${assets}projects.js`);

function cardOf(project) {
  const template = document.createElement("template");
  template.innerHTML = project.card; // escaped by the build
  template.content.querySelector("a").setAttribute("href", root + project.url);
  return template.content;
}

onEachPage(() => {
  const section = document.querySelector(".am-projects");
  const form = section?.querySelector("form");
  if (!form?.hidden) return;
  const [filter, order] = [form.querySelector("input"), form.querySelector("select")];
  const [list, status, pages] = [".am-cards", "[role=status]", ".am-pages"].map((part) => section.querySelector(part));
  const built = [...list.children];

  async function update() {
    const projects = await loadProjects().catch(() => null);
    if (!projects) return status.replaceChildren("The projects could not be loaded. Reload the page to try again.");
    const matches = matcher(filter.value);
    const found = projects.filter(({ name, id }) => matches(`${name} ${id}`));
    if (order.value) found.sort(ORDERS.get(order.value));
    const isChosen = Boolean(filter.value || order.value);
    list.replaceChildren(...(isChosen ? found.map(cardOf) : built));
    if (pages) pages.hidden = isChosen;
    const some = `${found.length.toLocaleString("en")} of ${count(projects.length, "project")}.`;
    status.textContent = filter.value && (found.length ? some : "No project has such a name. Clear the filter, or search the memories.");
  }

  const asked = new URLSearchParams(location.search);
  filter.value = asked.get("filter") ?? "";
  order.value = ORDERS.has(asked.get("order")) ? asked.get("order") : "";
  form.hidden = false;
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    keepInUrl({ filter: filter.value, order: order.value });
    update();
  };
  if (filter.value || order.value) update();
});
