// The picture of the schema: a box for each type, and an arrow to each type that it refers to.

import { svg } from "./dom.js";
import { arrange } from "./layout.js";
import { counted, fitted, widthOf } from "./text.js";

const ROW = 104;
const HALF_HEIGHT = 26;
const FONT = "600 14px";
const TOP = 42; // room for a loop over the first row

export function schemaMap(types, relations, width, chosen, choose) {
  const links = linksAmong(types, relations);
  const columns = Math.max(2, Math.min(4, Math.floor(width / (types.length > 6 ? 108 : 150))));
  const pairs = links.filter(({ from, to }) => from !== to).map(({ from, to }) => [from, to]);
  const places = arrange(types.length, pairs, columns, Math.ceil(types.length / columns) + 1);

  const cell = width / columns;
  const halfWidth = Math.min(76, cell * 0.41);
  const range = (axis) => [Math.min, Math.max].map((end) => end(...places.map((at) => at[axis])));
  const [[left, right], [top, bottom]] = [range(0), range(1)];
  const centres = places.map(([column, row]) => [
    width / 2 + (column - (left + right) / 2) * cell,
    TOP + HALF_HEIGHT + (row - top) * ROW,
  ]);

  const box = (type, index) =>
    svg(
      "g",
      {
        class: "type",
        transform: `translate(${centres[index]})`,
        role: "button",
        tabindex: 0,
        "aria-label": `${type.plural} ${counted(type.rows, "row")}`,
        "aria-pressed": String(type === chosen),
        "data-type": type.name,
        click: () => choose(type),
        keydown(event) {
          if (event.key !== "Enter" && event.key !== " ") return;
          event.preventDefault();
          choose(type);
        },
      },
      svg("title", {}, type.plural),
      svg("rect", {
        x: -halfWidth,
        y: -HALF_HEIGHT,
        width: 2 * halfWidth,
        height: 2 * HALF_HEIGHT,
        rx: 10,
      }),
      caption(type, 2 * halfWidth - 10),
    );
  const line = ({ from, to, roles }) => {
    const label = fitted(roles.join(", "), cell * 0.7, "12px");
    const shape =
      from === to ? loop(centres[from], halfWidth) : arrow(centres[from], centres[to], halfWidth);
    return svg(
      "g",
      { class: "link", "aria-hidden": true },
      svg("path", { d: shape.path }),
      svg("path", {
        class: "tip",
        d: "M0 0l-8 -4v8z",
        transform: `translate(${shape.tip}) rotate(${shape.angle})`,
      }),
      label && svg("text", { class: "middle", transform: `translate(${shape.label})` }, label),
    );
  };
  const height = TOP + (bottom - top) * ROW + 2 * HALF_HEIGHT + 8;
  return svg(
    "svg",
    { width, height, role: "group", "aria-label": "Picture of the data" },
    links.map(line),
    types.map(box),
  );
}

/** The name above the count of rows, or on both lines where it is too long for one. */
function caption({ plural, rows }, width) {
  const name = (text, y) => svg("text", { class: "middle name", y }, fitted(text, width, FONT));
  const words = plural.split(" ");
  const size = svg("text", { class: "middle", y: 11 }, counted(rows, "row"));
  if (words.length === 1 || widthOf(plural, FONT) <= width) return [name(plural, -8), " ", size];
  return [name(words.slice(0, -1).join(" "), -9), " ", name(words.at(-1), 9)];
}

/** One link for each pair of types. A role is named only where it is not just the target's name. */
function linksAmong(types, relations) {
  const index = new Map(types.map((type, at) => [type.name, at]));
  const links = new Map();
  for (const { source, target, label } of relations) {
    const [from, to] = [index.get(source), index.get(target)];
    if (from === undefined || to === undefined) continue;
    const key = `${from} ${to}`;
    if (!links.has(key)) links.set(key, { from, to, roles: [] });
    if (label !== types[to].label) links.get(key).roles.push(label);
  }
  return [...links.values()];
}

function arrow([x1, y1], [x2, y2], halfWidth) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const inside = Math.min((halfWidth + 2) / Math.abs(dx), (HALF_HEIGHT + 2) / Math.abs(dy));
  const along = (part) => [x1 + dx * part, y1 + dy * part];
  const [x, y] = along(0.5);
  return {
    path: `M${along(inside)}L${along(1 - inside)}`,
    tip: along(1 - inside),
    angle: (Math.atan2(dy, dx) * 180) / Math.PI,
    // Between boxes side by side there is no room for a word, so it goes above the gap.
    label: [x, dy ? y : y - HALF_HEIGHT - 9],
  };
}

function loop([x, y], halfWidth) {
  const [right, top] = [x + halfWidth - 10, y - HALF_HEIGHT - 1];
  return {
    path: `M${right - 22} ${top}v-9a11 11 0 0 1 22 0v6`,
    tip: [right, top],
    angle: 90,
    label: [right - 11, top - 29],
  };
}
