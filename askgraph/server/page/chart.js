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
  if (naming.includes(measured)) return null;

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
    const joined = last && last.value !== null && (columns[time].type !== "period" || at - last.at === 1);
    points.push({ at, label, value: row[measured], joined });
  }
  const long = [...series.values()].some((points) => points.length > 2);
  return long && series.size <= MAX_LINES ? series : null;
}

const WEEK = 7 * 24 * 3600 * 1000;

/** A period's place among those of its length, a date's time, or NaN. */
function position(label) {
  const [, year, kind, part] = label.match(/^(\d{1,4})(?:-([QW]?)(\d\d?))?$/) ?? [];
  if (!year) return /^\d{4}-/.test(label) ? Date.parse(`${label.replace(" ", "T")}${label[10] ? "Z" : ""}`) : NaN;
  if (!part) return Number(year);
  // ISO week 1 holds 4 January, and 5 January 1970 was a Monday.
  if (kind === "W") return Math.floor((Date.UTC(year, 0, 4) - Date.UTC(1970, 0, 5)) / WEEK) + Number(part);
  return year * (kind === "Q" ? 4 : 12) + Number(part);
}
