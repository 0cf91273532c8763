// Words and numbers as the page shows them. The API counts code points; the DOM, UTF-16 units.

export const toUnits = (text, points) => [...text].slice(0, points).join("").length;

export const toPoints = (text, units) => [...text.slice(0, units)].length;

/** The text before, within and after a span of code points. */
export function around(text, [start, end]) {
  const points = [...text];
  return [points.slice(0, start), points.slice(start, end), points.slice(end)].map((part) =>
    part.join(""),
  );
}

export const whole = (number) => number.toLocaleString("en");

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.replace(/^\p{Ll}/u, (first) => first.toUpperCase());

export const cited = ({ source, locator }) => `${source}, ${locator}`;

export const headed = ({ name, unit }) => (unit ? `${name} (${unit})` : name);

export function cellText(cell) {
  if (cell === null) return "blank";
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return String(cell);
}

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** As much of the text as fits the width, since SVG neither wraps nor clips it. */
export function fitted(text, width, font) {
  if (widthOf(text, font) <= width) return text;
  const points = [...text].slice(0, 120);
  while (points.length > 1 && widthOf(`${points.join("")}…`, font) > width) points.pop();
  return `${points.join("")}…`;
}
