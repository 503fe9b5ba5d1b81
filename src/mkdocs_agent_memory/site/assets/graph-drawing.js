// One graph on screen. Nodes are real links, so they work by keyboard and have previews.
import { element } from "./dom.js";
import { normalise, placeLabels, settle, shelve } from "./graph-layout.js";

// A project's ring shows its share of each type.
function ring(counts) {
  const total = counts.reduce((sum, [, number]) => sum + number, 0);
  let done = 0;
  const stops = counts.map(([type, number]) => {
    const colour = /^(project|feedback|reference|user)$/.test(type) ? type : "other";
    done += number;
    return `var(--am-${colour}) 0 ${done / total}turn`;
  });
  return `conic-gradient(${stops})`;
}

function nodeElement(node) {
  const kind = node.counts ? "project" : node.isOwn ? "own" : node.url ? "memory" : "unwritten";
  const note = node.note || (kind === "unwritten" && "not written yet") || (node.withheld && "not published");
  const name = note ? `${node.title}, ${note}` : node.title;
  const made = element(
    node.url ? "a" : "span",
    {
      class: `am-node am-node--${kind}${node.withheld ? " am-node--withheld" : ""}${node.isHub ? " am-node--hub" : ""}`,
      href: node.url || null,
      role: !node.url && "img",
      tabindex: -1,
      title: note ? name : null,
      "aria-label": name,
      "data-type": node.type || null,
      "data-project": node.project,
    },
    element("span", { class: "am-node__label", dir: "auto" }, node.title),
  );
  made.style.setProperty("--am-radius", `${node.radius.toFixed(1)}px`);
  if (node.counts) made.style.background = ring(node.counts);
  return made;
}

function pathOf({ source, target, isFaint }) {
  const line = `M${source.px},${source.py}L${target.px},${target.py}`;
  if (isFaint) return line;
  const angle = Math.atan2(source.py - target.py, source.px - target.px);
  /** @type {(point: number[], length: number, turn: number) => number[]} */
  const from = ([x, y], length, turn) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
  const tip = from([target.px, target.py], target.radius + 2, 0);
  return `${line}M${from(tip, 6, 0.45)}L${tip}L${from(tip, 6, -0.45)}`;
}

export class Drawing {
  nodes = [];
  links = [];

  // `ownsScrolling` lets the wheel and one finger move the graph rather than the page.
  constructor(d3, box, { ownsScrolling = false, isFlanked = false }) {
    this.d3 = d3;
    this.box = box;
    this.isFlanked = isFlanked;
    this.view = d3.zoomIdentity;
    this.stage = element("div", { class: "am-graph__stage", role: "group", "aria-label": "Graph. Arrow keys move between nodes." });
    this.stage.innerHTML = `<svg aria-hidden="true"><path class="am-graph__faint"/><path/><path class="am-graph__lit"/></svg><div></div>`;
    this.zoom = d3
      .zoom()
      .scaleExtent([0.5, 12])
      .clickDistance(4)
      .filter((event) => {
        if (event.type === "wheel") return ownsScrolling || event.ctrlKey || event.metaKey;
        return event.touches ? ownsScrolling || event.touches.length > 1 : !event.button;
      })
      .wheelDelta((event) => -Math.max(-40, Math.min(40, event.deltaY * (event.deltaMode ? 30 : 1))) * 0.008)
      .on("zoom", ({ transform }) => this.glide(transform))
      .on("end", () => this.view !== this.painted && this.paint());
    this.surface = d3.select(this.stage).call(this.zoom);
    const button = (name, sign, onclick) => element("button", { type: "button", "aria-label": name, title: name, onclick }, sign);
    box.replaceChildren(
      this.stage,
      element(
        "div",
        { class: "am-graph__zoom" },
        button("Zoom in", "+", () => this.move().call(this.zoom.scaleBy, 1.6)),
        button("Zoom out", "−", () => this.move().call(this.zoom.scaleBy, 1 / 1.6)),
        button("Fit to view", "⤢", () => this.move().call(this.zoom.transform, d3.zoomIdentity)),
      ),
    );
    const nodeAt = (event) => this.nodes.find((node) => node.element.contains(event.target));
    this.stage.addEventListener("pointerover", (event) => this.light(nodeAt(event)));
    this.stage.addEventListener("pointerleave", () => this.light());
    this.stage.addEventListener("focusin", (event) => this.focus(nodeAt(event)));
    this.stage.addEventListener("focusout", () => this.light());
    this.stage.addEventListener("keydown", (event) => this.step(event, nodeAt(event)));
    new ResizeObserver(() => this.measure()).observe(box);
  }

  move() {
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    return isCalm ? this.surface : this.surface.transition().duration(180);
  }

  // `nodes` are in order of importance, and each link holds two of them.
  async draw(nodes, links) {
    const turn = {};
    this.turn = turn;
    const isWanted = () => this.turn === turn && this.box.isConnected;
    this.box.setAttribute("aria-busy", "true");
    if (!this.isFlanked) {
      const [loose, placed] = [nodes.filter((node) => node.isAside), nodes.filter((node) => !node.isAside)];
      await settle(this.d3, placed, links, isWanted);
      if (!isWanted()) return;
      normalise(placed);
      if (loose.length) shelve(loose, placed, this.stage.clientWidth, this.stage.clientHeight);
    }
    Object.assign(this, { nodes, links, lit: undefined });
    for (const node of nodes) node.element = nodeElement(node);
    if (nodes.length) nodes[0].element.tabIndex = 0;
    this.stage.classList.remove("am-is-lit");
    this.stage.lastElementChild.replaceChildren(...nodes.map((node) => node.element));
    this.measure();
    this.surface.call(this.zoom.transform, this.d3.zoomIdentity);
    this.box.setAttribute("aria-busy", "false");
  }

  measure() {
    this.width = this.stage.clientWidth;
    this.height = this.stage.clientHeight;
    for (const node of this.nodes) {
      const label = node.element.firstChild;
      [node.labelWidth, node.labelHeight] = [label.offsetWidth, label.offsetHeight];
    }
    this.paint();
  }

  // During a gesture the last picture moves as a whole: placing every node is too slow for that.
  glide(view) {
    this.view = view;
    const { x, y, k } = this.painted ?? view;
    const scale = view.k / k;
    const transform = `translate(${view.x - x * scale}px, ${view.y - y * scale}px) scale(${scale})`;
    for (const layer of this.stage.querySelectorAll(":scope > *")) layer.style.transform = transform;
  }

  // Zooming moves the nodes apart and leaves their size alone, which makes room for labels.
  paint() {
    const { width, height } = this;
    this.painted = this.view;
    this.glide(this.view);
    const reach = this.isFlanked ? width * (width < 500 ? 0.13 : 0.17) : width / 2 - Math.min(80, width / 8);
    for (const node of this.nodes) {
      const at = this.view.apply([width / 2 + node.u * reach, height / 2 + node.v * (height / 2 - 36)]);
      [node.px, node.py] = at.map(Math.round);
      node.element.style.translate = `${node.px}px ${node.py}px`;
    }
    this.trace(0, (link) => link.isFaint);
    this.trace(1, (link) => !link.isFaint);
    this.trace(2, (link) => link.source === this.lit || link.target === this.lit);
    this.label();
  }

  trace(layer, isIn) {
    this.stage.firstElementChild.children[layer].setAttribute("d", this.links.filter(isIn).map(pathOf).join(""));
  }

  label() {
    if (this.isFlanked) {
      for (const node of this.nodes) node.element.dataset.side = node.side ?? "below";
      return;
    }
    const near = new Set(this.lit && [this.lit, ...this.nodes.filter((node) => node.isNear)]);
    const nodes = this.lit ? [...near] : this.nodes;
    const places = placeLabels(nodes, this.width, this.height, (node) => !node.isAside || this.view.k > 1.5 || node === this.lit);
    nodes.forEach(({ element: { dataset, style } }, at) => {
      const { side, shift } = places[at] || { side: this.lit && !at ? "below" : "", shift: 0 };
      if (dataset.side !== side) dataset.side = side;
      style.setProperty("--am-shift", `${shift}px`);
    });
  }

  // Dims all but a node and its neighbours.
  light(lit) {
    if (lit === this.lit) return;
    this.lit = lit;
    const own = this.links.filter((link) => link.source === lit || link.target === lit);
    const near = new Set([lit, ...own.flatMap((link) => [link.source, link.target])]);
    for (const node of this.nodes) node.isNear = node.element.classList.toggle("am-is-near", near.has(node));
    this.stage.classList.toggle("am-is-lit", Boolean(lit));
    this.trace(2, (link) => own.includes(link));
    this.label();
  }

  // The graph is one stop for Tab, however many nodes it has.
  focus(node) {
    for (const other of this.nodes) other.element.tabIndex = other === node ? 0 : -1;
    const { px, py } = node;
    if (px < 0 || py < 0 || px > this.width || py > this.height) {
      this.surface.call(this.zoom.translateTo, ...this.view.invert([px, py]));
    }
    this.light(node);
  }

  step(event, node) {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.nodes.at((this.nodes.indexOf(node) + by) % this.nodes.length).element.focus({ preventScroll: true });
  }
}
