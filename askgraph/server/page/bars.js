// A bar chart. Bars lie on their sides, so that names can be read on a phone.

import { svg } from "./dom.js";
import { scale, valueText } from "./scale.js";
import { cellText, fitted, widthOf } from "./text.js";

const ROW = 28;
const GAP = 10;
const FONT = "13px";

export function bars(items, width, title) {
  const widest = (texts) => Math.ceil(Math.max(...texts.map((text) => widthOf(text, FONT))));
  const names = Math.min(widest(items.map((item) => item.label)), width * 0.38);
  const figures = widest(items.map((item) => valueText(item.value)));
  const values = items.map((item) => Number(item.value));
  const x = scale(
    Math.min(0, ...values),
    Math.max(0, ...values),
    names + GAP,
    width - figures - GAP,
  );
  const height = items.length * ROW;

  const bar = ({ label, value }, index) => {
    const [left, right] = [x(0), x(values[index])].sort((a, b) => a - b);
    return svg(
      "g",
      { transform: `translate(0 ${(index + 0.5) * ROW})` },
      svg("title", {}, `${label}: ${cellText(value)}`),
      svg("text", { x: names, class: "end name" }, fitted(label, names, FONT)),
      value !== null &&
        svg("rect", { class: "bar", x: left, y: -9, width: right - left, height: 18, rx: 3 }),
      svg("text", { x: right + GAP - 3 }, valueText(value)),
    );
  };
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": `Bar chart: ${title}` },
    items.map(bar),
    svg("line", { class: "axis", x1: x(0), x2: x(0), y1: 0, y2: height }),
  );
}
