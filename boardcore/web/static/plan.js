// Where a board's spots lie in its drawing. A spot's key is "x,y", "x,y,ghost", "place A", "edge 3"
// or "part x,y,road".

import { svg } from "./dom.js";

export const numbers = (key) => key.split(",").map(Number);

/** From a true column or row to where an endless board draws it, or with `from` 1 the other way. */
function refold(runs, line, from = 0) {
  const run = runs?.findLast((each) => each[from] <= line) ?? runs?.[0];
  return run ? line - run[from] + run[1 - from] : line;
}

const drawnAt = (plan, [x, y]) => [0, 1].map((axis) => plan.origin[axis] + x * plan.across[axis] + y * plan.down[axis]);

export function middle(plan, key) {
  const spot = plan.spots[key];
  if (spot) return [0, 1].map((axis) => plan.corner[axis] + spot.at[axis]);
  const [x, y] = numbers(key);
  return drawnAt(plan, [refold(plan.columns, x), refold(plan.rows, y)]);
}

/** The cell whose middle is nearest to a point, on squares and on hexes alike. */
export function cellAt(plan, point) {
  const { origin, across: [ax, ay], down: [dx, dy] } = plan;
  const px = point[0] - origin[0], py = point[1] - origin[1], area = ax * dy - ay * dx;
  const x = Math.floor((px * dy - py * dx) / area), y = Math.floor((py * ax - px * ay) / area);
  const cells = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
  const [column, row] = least(cells, (cell) => apart(drawnAt(plan, cell), point));
  return [refold(plan.columns, column, 1), refold(plan.rows, row, 1)];
}

export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function least(items, cost) {
  let best, lowest = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

/** How near to the middle of a place or a part is on it. */
export const radius = (plan, key) => (key.startsWith("part ") ? Math.max(4, Math.hypot(...plan.across) * 0.12) : 17);

/** The outline of a cell, a place or an edge, or a ring on a part of a tile. */
export function shape(plan, key, attributes = {}) {
  const [x, y] = middle(plan, key), path = plan.spots[key]?.path;
  if (path) return svg("path", { d: path, transform: `translate(${plan.corner})`, pathLength: 100, "data-edge": true, ...attributes });
  if (plan.spots[key]) return svg("circle", { cx: x, cy: y, r: radius(plan, key), ...attributes });
  return svg("polygon", { points: plan.corners.map(([dx, dy]) => [x + dx, y + dy]).join(" "), ...attributes });
}
