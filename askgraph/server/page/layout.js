// Places a few linked boxes on a grid, with short lines that avoid other boxes and each other.

const TRIES = 6000;

/** A [column, row] for each of `count` boxes; `links` are pairs of indexes. Always the same. */
export function arrange(count, links, columns, rows) {
  const places = Array.from({ length: columns * rows }, (_, at) => [
    at % columns,
    Math.floor(at / columns),
  ]);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const swap = (a, b) => ([places[a], places[b]] = [places[b], places[a]]);
  const cost = () => untidiness(places.slice(0, count), links, (columns - 1) / 2);

  let current = cost();
  let best = { cost: current, places: places.slice(0, count) };
  // Simulated annealing: a worse arrangement is taken ever less readily.
  for (let left = TRIES; left > 0; left--) {
    const a = Math.floor(random() * count);
    const b = Math.floor(random() * places.length);
    swap(a, b);
    const tried = cost();
    if (tried - current > -Math.log(random()) * 6 * (left / TRIES) ** 2) swap(a, b);
    else current = tried;
    if (current < best.cost) best = { cost: current, places: places.slice(0, count) };
  }
  return best.places;
}

function untidiness(places, links, middle) {
  const lines = links.map(([from, to]) => [places[from], places[to]]);
  let cost = 0;
  for (const [column, row] of places) cost += 0.35 * row + 0.05 * Math.abs(column - middle);
  lines.forEach(([a, b], index) => {
    cost += Math.hypot(a[0] - b[0], a[1] - b[1]);
    for (const place of places) if (place !== a && place !== b && covers(place, a, b)) cost += 12;
    for (let other = 0; other < index; other++) {
      const [c, d] = lines[other];
      if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) cost += 3;
    }
  });
  return cost;
}

const side = (a, b, point) => (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);

/** Whether the line from a to b runs behind a box, which fills about 0.8 by 0.5 of its cell. */
function covers(place, a, b) {
  const between = (axis) => (place[axis] - a[axis]) * (place[axis] - b[axis]) <= 0;
  const reach = 0.4 * Math.abs(b[1] - a[1]) + 0.25 * Math.abs(b[0] - a[0]);
  return between(0) && between(1) && Math.abs(side(a, b, place)) < reach;
}
