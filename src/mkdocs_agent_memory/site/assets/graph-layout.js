// Where nodes and their labels go. The same data gives the same picture on every visit.

const TICKS = 160;
const SLICE_MS = 12;
const SHELF_STEP = 16;

// Gives each node an x and a y, in slices, so that the page keeps answering.
export async function settle(d3, nodes, links, isWanted) {
  const simulation = d3
    .forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force("link", d3.forceLink(links).distance((link) => (link.isFaint ? 60 : 50)))
    .force("charge", d3.forceManyBody().strength((node) => (node.counts || node.isHub ? -400 : -170)))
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

// Puts `loose` in rows at the bottom, and fits the `placed` nodes into the room above.
export function shelve(loose, placed, width, height) {
  const perRow = Math.min(loose.length, Math.floor((width * 0.7) / SHELF_STEP));
  const rows = Math.ceil(loose.length / perRow);
  const step = Math.min((2 * SHELF_STEP) / height, 0.9 / rows);
  loose.toSorted((a, b) => a.type.localeCompare(b.type)).forEach((node, at) => {
    node.u = (1.9 * ((at % perRow) + 0.5)) / perRow - 1;
    node.v = 1.05 - step * (rows - 1 - Math.floor(at / perRow));
  });
  const share = 1 - (step * (rows + 1.5)) / 2;
  for (const node of placed) node.v = (node.v + 1) * share - 1;
}

/** @type {(a: number[], b: number[]) => boolean} */
const overlap = (a, b) => a[0] < b[2] && a[2] > b[0] && a[1] < b[3] && a[3] > b[1];

// The places that a node's label may take, best first. `shift` moves one along, to keep it in view.
function placesOf({ px, py, radius, labelWidth: w, labelHeight: h, isHub }, width) {
  const gap = radius + 3;
  const place = (side, x, y, shift = 0) => ({ side, shift, box: [x + shift, y, x + shift + w, y + h] });
  const across = (wanted) => {
    const shift = Math.round(Math.max(w / 2 + 3, Math.min(width - w / 2 - 3, px + wanted)) - px);
    return [place("below", px - w / 2, py + gap, shift), place("above", px - w / 2, py - gap - h, shift)];
  };
  const beside = [place("right", px + gap, py - h / 2), place("left", px - gap - w, py - h / 2)];
  return [...across(0), ...beside, ...(isHub ? [...across(w / 2 - radius), ...across(radius - w / 2)] : [])];
}

// The place of each node's label, or nothing where there is no room. The first ones choose first.
// The name of a hub or a project matters more than the dots that it may have to cover.
export function placeLabels(nodes, width, height, isWanted) {
  const boxOf = ({ px, py, radius: r }) => [px - r, py - r, px + r, py + r];
  const taken = [[width - 36, height - 94, width, height]]; // the zoom buttons
  const dots = nodes.map(boxOf);
  const [rings, hubs] = ["counts", "isHub"].map((key) => nodes.filter((node) => node[key]).map(boxOf));
  /** @type {(box: number[]) => boolean} */
  const isInView = ([left, top, right, bottom]) => left >= 2 && top >= 2 && right <= width - 2 && bottom <= height - 2;
  return nodes.map((node) => {
    if (!isWanted(node) || node.px < 0 || node.px > width) return undefined;
    const inView = placesOf(node, width).filter(({ box }) => isInView(box));
    const free = inView.filter(({ box }) => !taken.some((other) => overlap(box, other)));
    const clearOf = (boxes) => free.find(({ box }) => !boxes.some((other) => overlap(box, other)));
    const place = clearOf(dots) || (node.counts && clearOf([...rings, ...hubs])) || (node.isHub && (clearOf(hubs) || free[0]));
    if (place) taken.push([place.box[0] - 4, place.box[1], place.box[2] + 4, place.box[3]]);
    return place;
  });
}
