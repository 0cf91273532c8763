// A bar chart, plain, grouped or stacked. Bars lie on their sides, so names can be read on a phone.

import { svg } from "./dom.js";
import { legend, scale, valueText } from "./scale.js";
import { cellText, fitted, widthOf } from "./text.js";

const ROW = 28;
const GAP = 10;
const FONT = "13px";

/** Each item has a `label`, a `value` and a `series`, which is "" where there is just one. */
export function bars(items, kind, width, title) {
  const series = [...new Set(items.map((item) => item.series))];
  const stacked = kind === "stacked_bar" && series[0] !== "";
  const rows = laid(items, series[0] !== "", stacked);
  const all = rows.flatMap((row) => row.parts);
  const widest = (texts) => Math.ceil(Math.max(...texts.map((text) => widthOf(text, FONT))));
  const names = Math.min(widest(items.map((item) => item.label)), width * 0.38);
  const figures = stacked ? 0 : widest(items.map((item) => valueText(item.value)));
  const ends = all.flatMap(({ from, to }) => [from, to]);
  const x = scale(Math.min(0, ...ends), Math.max(0, ...ends), names + GAP, width - figures - GAP);
  const height = rows.length * ROW;
  const thick = kind === "histogram" ? ROW - 1 : 18;

  const bar = ({ label, value, series: name, from, to }) => {
    const [left, right] = [x(from), x(to)].sort((a, b) => a - b);
    const box = { x: left, y: -thick / 2, width: right - left, height: thick, rx: stacked ? 0 : 3 };
    return svg(
      "g",
      { class: `series-${series.indexOf(name)}` },
      svg("title", {}, `${label} ${name}`.trim(), `: ${cellText(value)}`),
      value !== null && svg("rect", { class: "bar", ...box }),
      !stacked && svg("text", { x: right + GAP - 3 }, valueText(value)),
    );
  };
  const row = ({ label, parts }, index) =>
    svg(
      "g",
      { transform: `translate(0 ${(index + 0.5) * ROW})` },
      svg("text", { x: names, class: "end name" }, fitted(label, names, FONT)),
      parts.map(bar),
    );
  const name = kind === "histogram" ? "Histogram" : `${stacked ? "Stacked bar" : "Bar"} chart`;
  return [
    svg(
      "svg",
      { width, height, role: "img", "aria-label": `${name}: ${title}` },
      rows.map(row),
      svg("line", { class: "axis", x1: x(0), x2: x(0), y1: 0, y2: height }),
    ),
    legend(series, "solid"),
  ];
}

/** A row for each bar or stack. Gains and losses stack away from zero on their own sides. */
function laid(items, grouped, stacked) {
  const labels = [...new Set(items.map((item) => item.label))];
  const groups = grouped
    ? labels.map((label) => items.filter((item) => item.label === label))
    : items.map((item) => [item]);
  return groups.flatMap((group) => {
    const reached = [0, 0];
    const parts = group.map((item) => {
      const side = Number(item.value < 0);
      const from = stacked ? reached[side] : 0;
      return { ...item, from, to: (reached[side] = from + Number(item.value)) };
    });
    const { label } = group[0];
    if (stacked) return { label, parts };
    return parts.map((part, at) => ({ label: at ? "" : label, parts: [part] }));
  });
}
