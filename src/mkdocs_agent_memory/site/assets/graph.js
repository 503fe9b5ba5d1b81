// On every page, so it only watches: the rest is loaded when a graph comes near the screen.
(() => {
  "use strict";
  // Instant navigation may run this script again.
  if (window.agentMemoryGraph) return;

  const assets = new URL(".", document.currentScript.src).href;
  const loading = new Map();
  const graph = (window.agentMemoryGraph = {
    root: new URL(document.querySelector("script[data-root]").dataset.root, location.href).href,
    // Resolves to what a data file has put on its script element.
    load(src) {
      const start = (resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src });
        script.onload = () => resolve(script.graph);
        script.onerror = () => (loading.delete(src), reject(new Error(`${src} did not load`)));
        document.head.append(script);
      };
      if (!loading.has(src)) loading.set(src, new Promise(start));
      return loading.get(src);
    },
  });
  document.documentElement.classList.add("am-draws");

  async function show(container) {
    const path = container.dataset.amGraph;
    const code = ["graph-library.js", "graph-layout.js", "graph-drawing.js", "graph-views.js"];
    const files = [path && graph.load(graph.root + path), ...code.map((name) => graph.load(assets + name))];
    const loaded = await Promise.all(files).catch(() => null);
    if (loaded) return graph.show(container, loaded[0]);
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

  if (window.document$) window.document$.subscribe(onPage);
  else onPage();
})();
