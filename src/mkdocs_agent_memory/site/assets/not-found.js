// The 404 page: what the missing URL tells of the project and the memory that were wanted.
import { element, onEachPage } from "./dom.js";
import { mount, root } from "./loader.js";
import { loadProjects } from "./overview.js";

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

onEachPage(async () => {
  const offers = document.querySelector(".am-not-found");
  if (!offers) return;
  const path = location.pathname.replace(new URL(mount).pathname, "").replace(/(^|\/)(index|404)\.html$|\.(html|md)$/, "");
  const parts = path.split("/").filter(Boolean).map(decoded);
  const form = offers.querySelector("form");
  form.querySelector("input").value = (parts.at(-1) ?? "").replace(/--[\da-f]{6}$/, "").replace(/[-_]+/g, " ");
  const project = (await loadProjects().catch(() => [])).find(({ id }) => id === parts[1]);
  if (!project) return;
  form.append(element("input", { type: "hidden", name: "project", value: project.id }));
  offers.querySelector("ul").prepend(element("li", {}, "The project ", element("a", { href: root + project.url }, project.name)));
});
