// The value axis of a chart. Floats only place marks; a label is the exact value or says that it is not.

import { html } from "./dom.js";
import { cellText } from "./text.js";

/** Round ticks that take in every value, and zero unless told otherwise. */
export function ticksFor(values, fromZero = true) {
  const low = Math.min(fromZero ? 0 : Infinity, ...values);
  const high = Math.max(fromZero ? 0 : -Infinity, ...values);
  const rough = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** The function that maps one range onto another. */
export const scale = (low, high, start, end) => (value) =>
  start + ((value - low) / (high - low || 1)) * (end - start);

export const tickText = (value) =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });

export function valueText(cell) {
  const exact = cellText(cell);
  return exact.length <= 10 ? exact : `≈ ${Number(Number(cell).toPrecision(6))}`;
}

/** The key to several series. A lone one has no name, and needs none. */
export const legend = (names, kind = "") =>
  names[0] !== "" &&
  html(
    "ul",
    { class: `legend ${kind}` },
    names.map((name, index) => html("li", { class: `series-${index}` }, html("span", {}, name))),
  );
