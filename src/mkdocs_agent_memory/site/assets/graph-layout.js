// Where nodes and their labels go. The same data gives the same picture on every visit.

const TICKS = 160;
const SLICE_MS = 12;

// Gives each node an x and a y, in slices, so that the page keeps answering.
export async function settle(d3, nodes, links, isWanted) {
  const simulation = d3
    .forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force("link", d3.forceLink(links).distance((link) => (link.isFaint ? 60 : 50)))
    .force("charge", d3.forceManyBody().strength((node) => (node.counts ? -260 : -170)))
    .force("collide", d3.forceCollide((node) => node.radius + 12))
    .force("x", d3.forceX().strength(0.09))
    .force("y", d3.forceY().strength(0.09));
  for (let tick = 0; tick < TICKS && isWanted(); ) {
    const until = performance.now() + SLICE_MS;
    do simulation.tick();
    while (++tick < TICKS && performance.now() < until);
    await new Promise((resume) => setTimeout(resume));
  }
}

// One node in the middle, with those that link to it on its left and the rest on its right.
export function flank(own, others) {
  const left = others.filter((node) => node.way === "in");
  const right = others.filter((node) => node.way === "out");
  for (const node of others) {
    if (node.way === "both") (left.length < right.length ? left : right).push(node);
  }
  while (left.length > 8) right.push(left.pop());
  while (right.length > 8) left.push(right.pop());
  Object.assign(own, { u: 0, v: 0 });
  const rows = Math.max(left.length, right.length);
  for (const column of [left, right]) {
    const sign = column === left ? -1 : 1;
    column.forEach((node, row) => {
      const v = (2 * row - (column.length - 1)) / Math.max(rows - 1, 2);
      Object.assign(node, { u: sign * (1 - 0.3 * v * v), v, side: sign < 0 ? "left" : "right" });
    });
  }
  return rows;
}

// Turns x and y into u and v, from -1 to 1, so that the picture fills a box of any shape.
export function normalise(nodes) {
  for (const [from, to] of [["x", "u"], ["y", "v"]]) {
    const values = nodes.map((node) => node[from]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    for (const node of nodes) node[to] = (2 * node[from] - low - high) / Math.max(high - low, 150);
  }
}

// Gives as many nodes as have room the side for their label. The first ones choose first.
export function placeLabels(nodes, width, height) {
  const boxOf = ({ px, py, radius: r }) => [px - r, py - r, px + r, py + r];
  const zoomButtons = [width - 36, height - 94, width, height];
  const kept = [zoomButtons, ...nodes.filter((node) => node.counts).map(boxOf)];
  const dots = nodes.filter((node) => !node.counts).map(boxOf);
  /** @type {(box: number[], taken: number[][]) => boolean} */
  const isFree = ([left, top, right, bottom], taken) =>
    left >= 2 && top >= 2 && right <= width - 2 && bottom <= height - 2 &&
    !taken.some((box) => left < box[2] && right > box[0] && top < box[3] && bottom > box[1]);
  return nodes.map(({ px, py, radius, labelWidth: w, labelHeight: h, counts }) => {
    const gap = radius + 3;
    const corners = {
      below: [px - w / 2, py + gap],
      above: [px - w / 2, py - gap - h],
      right: [px + gap, py - h / 2],
      left: [px - gap - w, py - h / 2],
    };
    // A project's name matters more than the dots that it may have to cover.
    for (const others of counts ? [dots, []] : [dots]) {
      for (const [side, [x, y]] of Object.entries(corners)) {
        const box = [x, y, x + w, y + h];
        if (!isFree(box, kept) || !isFree(box, others)) continue;
        kept.push([x - 4, y, x + w + 4, y + h]);
        return side;
      }
    }
    return "";
  });
}
