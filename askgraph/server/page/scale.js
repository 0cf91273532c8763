// The value axis of a chart. Floats only place marks; a label is the exact value or says that it is not.

import { cellText } from "./text.js";

/** Round ticks that take in zero and every value. */
export function ticksFor(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values);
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
