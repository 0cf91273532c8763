// A scatter plot of one quantity against another.

import { svg } from "./dom.js";
import { legend, scale, ticksFor, tickText } from "./scale.js";
import { cellText, widthOf } from "./text.js";

const HEIGHT = 260;
const BOTTOM = HEIGHT - 28;

/** Each item has an `x`, a `value` and a `series`. */
export function scatter(items, width, title) {
  const series = [...new Set(items.map((item) => item.series))];
  const across = ticksFor(items.map((item) => Number(item.x)), false);
  const up = ticksFor(items.map((item) => Number(item.value)), false);
  const left = Math.max(...up.map((tick) => widthOf(tickText(tick), "13px"))) + 10;
  const x = scale(across[0], across.at(-1), left + 6, width - 20);
  const y = scale(up[0], up.at(-1), BOTTOM, 10);
  const dot = (item) =>
    svg(
      "circle",
      { class: `dot series-${series.indexOf(item.series)}`, cx: x(item.x), cy: y(item.value), r: 3 },
      svg("title", {}, `${cellText(item.x)}, ${cellText(item.value)} ${item.series}`.trim()),
    );
  return [
    svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": `Scatter plot: ${title}` },
      up.map((tick) => [
        svg("line", { class: "grid", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
        svg("text", { class: "end", x: left - 8, y: y(tick) }, tickText(tick)),
      ]),
      across.map((at) => svg("text", { class: "middle", x: x(at), y: BOTTOM + 18 }, tickText(at))),
      items.map(dot),
    ),
    legend(series, "solid"),
  ];
}
