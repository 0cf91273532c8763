// Decides whether an answer's shape suits a chart, and which.

import { bars } from "./bars.js";
import { html, responsive } from "./dom.js";
import { lines } from "./lines.js";
import { capital, cellText, headed } from "./text.js";

const MAX_BARS = 24;
const MAX_LINES = 5;

/** A figure of the last column that is a quantity in one unit, or null. */
export function chart(reply, schema) {
  const { columns, rows, plan } = reply;
  if (rows.length < 2 || plan?.columns?.length !== columns.length) return null;
  const measured = columns.findLastIndex((_, at) => isQuantity(reply, at, schema));
  if (measured < 1 || rows.every((row) => row[measured] === null)) return null;
  // A group is named by all its keys, and anything else by the first column.
  const keys = plan.columns.flatMap((column, at) => (column.node === "key" ? [at] : []));
  const naming = keys.length ? keys : [0];
  if (naming.includes(measured) || (!keys.length && columns[0].type === "number")) return null;

  const series = overTime(reply, naming, measured);
  const shown = series ? rows : rows.slice(0, MAX_BARS);
  const by = naming.map((at) => columns[at].name).join(" and ");
  const part = shown.length < reply.row_count ? `, for the first ${shown.length} rows` : "";
  const title = `${capital(headed(columns[measured]))} by ${by}${part}`;
  const bar = (row) => ({
    label: naming.map((at) => cellText(row[at])).join(" · "),
    value: row[measured],
  });
  return html(
    "figure",
    { class: "chart" },
    html("figcaption", {}, title),
    responsive((width) =>
      series ? lines(series, width, title) : bars(shown.map(bar), width, title),
    ),
  );
}

/**
 * A column that names its unit has only that one. One that names none is either a plain number or
 * in several units, and no note says so where another column gives each row's unit. So the plan
 * is searched for attributes whose unit varies.
 */
function isQuantity({ columns, plan, notes }, at, schema) {
  const column = plan.columns[at];
  if (columns[at].type !== "number") return false;
  if (columns[at].unit || column.function === "count") return true;
  if (notes.some((note) => note.code === "units")) return false;
  const attributes = schema.types.flatMap((type) => type.attributes);
  const named = (name) => attributes.filter((each) => each.name === name);
  if (named(column.attribute).some((each) => each.identifier)) return false;
  const read = attributesIn(column).flatMap(named);
  return !read.some((each) => each.unit_from) && new Set(read.flatMap(unitOf)).size < 2;
}

const unitOf = (attribute) => attribute.unit ?? [];

function attributesIn(node) {
  if (node === null || typeof node !== "object") return [];
  const inner = Object.values(node).flatMap(attributesIn);
  return node.node === "get" ? [node.attribute, ...inner] : inner;
}

/** One series, or one for each value of a second key, where the rows run forward in time. */
function overTime({ columns, rows }, naming, measured) {
  const time = naming.find((at) => ["period", "date", "datetime"].includes(columns[at].type));
  const others = naming.filter((at) => at !== time);
  if (time === undefined || others.length > 1) return null;
  const series = new Map();
  for (const row of rows) {
    const name = others.length ? cellText(row[others[0]]) : "";
    const label = cellText(row[time]);
    if (!series.has(name)) series.set(name, []);
    const points = series.get(name);
    const at = position(label);
    const last = points.at(-1);
    if (Number.isNaN(at) || at <= last?.at) return null;
    // A line across a missing period would show values that the data does not hold.
    const joined =
      last && last.value !== null && (columns[time].type !== "period" || at - last.at < 1.5);
    points.push({ at, label, value: row[measured], joined });
  }
  const long = [...series.values()].some((points) => points.length > 2);
  return long && series.size <= MAX_LINES ? series : null;
}

const WEEK = 7 * 24 * 3600 * 1000;

/** Where a label lies in time, such that periods are 1 apart, or NaN. A week is its first day. */
function position(label) {
  if (/^\d{4}-\d\d-\d\d/.test(label)) {
    return Date.parse(label.length > 10 ? `${label}Z` : label) / WEEK;
  }
  const [, year, quarter, part] = label.match(/^(\d{1,4})(?:-(Q?)(\d\d?))?$/) ?? [];
  return part ? year * (quarter ? 4 : 12) + Number(part) : Number(year);
}
