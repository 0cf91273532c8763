// A line chart of one or several series over time.

import { svg } from "./dom.js";
import { legend, scale, ticksFor, tickText } from "./scale.js";
import { cellText, widthOf } from "./text.js";

const HEIGHT = 220;
const BOTTOM = HEIGHT - 28;
const FONT = "13px";

/** `series` maps a name to its points: `at`, `label`, `value`, and whether `joined` to the last. */
export function lines(series, width, title) {
  const all = [...series.values()].flat().sort((a, b) => a.at - b.at);
  const ticks = ticksFor(all.map((point) => Number(point.value)));
  const left = Math.max(...ticks.map((tick) => widthOf(tickText(tick), FONT))) + 10;
  const room = widthOf(all[0].label, FONT);
  const inset = Math.max(room / 2 + 2, 12);
  const x = scale(all[0].at, all.at(-1).at, Math.max(left + 12, inset), width - inset);
  const y = scale(ticks[0], ticks.at(-1), BOTTOM, 10);

  const rule = (tick) => [
    svg("line", { class: tick ? "grid" : "axis", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
    svg("text", { class: "end", x: left - 8, y: y(tick) }, tickText(tick)),
  ];
  let taken = -Infinity;
  const date = ({ at, label }) => {
    if (x(at) < taken + room + 20) return null;
    taken = x(at);
    return svg("text", { class: "middle", x: taken, y: BOTTOM + 18 }, label);
  };
  const line = ([name, points], index) => {
    const known = points.filter((point) => point.value !== null);
    const moves = known.map((each) => `${each.joined ? "L" : "M"}${x(each.at)} ${y(each.value)}`);
    const dot = ({ at, label, value }) =>
      svg(
        "circle",
        { cx: x(at), cy: y(value), r: all.length > 50 ? 2.5 : 4 },
        svg("title", {}, `${label} ${name}`.trim(), `: ${cellText(value)}`),
      );
    return svg(
      "g",
      { class: `series series-${index}` },
      svg("path", { d: moves.join("") }),
      known.map(dot),
    );
  };
  return [
    svg(
      "svg",
      { width, height: HEIGHT, role: "img", "aria-label": `Line chart: ${title}` },
      ticks.map(rule),
      all.map(date),
      [...series].map(line),
    ),
    legend([...series.keys()]),
  ];
}
