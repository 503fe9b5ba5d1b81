// On every page, so it only watches: the rest is loaded when a graph comes near the screen.
import { onEachPage } from "./dom.js";
import { assets, load, root } from "./loader.js";

document.documentElement.classList.add("am-draws");

async function show(container) {
  const path = container.dataset.amGraph;
  const files = [import("./graph-views.js"), load(`${assets}graph-library.js`), path && load(root + path)];
  const [views, d3, data] = await Promise.all(files).catch(() => []);
  if (views) return views.showGraph(container, d3, data);
  container.querySelector(".am-graph__box").textContent =
    "The graph could not be loaded. Reload the page to try again.";
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      watcher.unobserve(target);
      show(target);
    }
  },
  { rootMargin: "200px" },
);

function onPage() {
  watcher.disconnect();
  for (const container of document.querySelectorAll("[data-am-graph]")) watcher.observe(container);
}

onEachPage(onPage);
