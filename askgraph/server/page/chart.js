// Draws the chart that a reply asks for, or else the one that its shape suits, if any.

import { bars } from "./bars.js";
import { fill, html, responsive } from "./dom.js";
import { lines } from "./lines.js";
import { isQuantity } from "./quantities.js";
import { scatter } from "./scatter.js";
import { capital, cellText, counted, headed, whole } from "./text.js";

const MAX_ROWS = 5000;
const MAX_BARS = 60;
const MAX_SERIES = 5;
const TIMES = ["period", "date", "datetime"];

/** `more(limit)` gives the reply again with more of its rows. */
export function chart(reply, schema, more) {
  const wanted = reply.rows.length > 1 && (asked(reply) ?? suited(reply, schema));
  if (!wanted) return null;
  const drawings = (of) => [wanted].flat().map((axes) => drawn(of, axes));
  const figure = html("figure", { class: "chart" }, drawings(reply));
  if (reply.truncated) {
    more(MAX_ROWS).then(
      (all) => all.snapshot === reply.snapshot && !all.refusal && fill(figure, drawings(all)),
      () => {}, // the caption already says which rows are left out
    );
  }
  return figure;
}

/** A drawing for each figure, since two may be in different units. */
function asked({ chart, notes }) {
  if (!chart || notes.some((note) => note.code === "units")) return null;
  const kind = chart.kind === "area" ? "line" : chart.kind;
  return chart.y.map((y) => ({ kind, naming: [chart.x], y, series: chart.series }));
}

/** The last column that is a quantity in one unit, by a group's keys or else the first column. */
function suited(reply, schema) {
  const { columns, rows, plan } = reply;
  if (plan?.columns?.length !== columns.length) return null;
  const y = columns.findLastIndex((_, at) => isQuantity(reply, at, schema));
  if (y < 1 || rows.every((row) => row[y] === null)) return null;
  const keys = plan.columns.flatMap((column, at) => (column.node === "key" ? [at] : []));
  const naming = keys.length ? keys : [0];
  if (naming.includes(y) || (!keys.length && columns[0].type === "number")) return null;
  const time = naming.find((at) => TIMES.includes(columns[at].type));
  if (time === undefined || naming.length > 2) return { kind: "bar", naming, y, series: null };
  return { kind: "line", naming: [time], y, series: naming.find((at) => at !== time) ?? null };
}

function drawn(reply, axes) {
  const { columns, rows } = reply;
  const { kind, y } = axes;
  let { naming, series } = axes;
  const names = new Set(rows.map((row) => (series === null ? "" : cellText(row[series]))));
  if (names.size > MAX_SERIES) [naming, series] = [[...naming, series], null];
  const items = rows.map((row) => ({
    label: naming.map((at) => cellText(row[at])).join(" · "),
    x: row[naming[0]],
    series: series === null ? "" : cellText(row[series]),
    value: row[y],
  }));
  const known = items.filter((item) => item.x !== null);
  const points = kind === "line" && naming.length === 1 && overTime(known, columns[naming[0]]);
  let shown, draw;
  if (kind === "scatter") {
    shown = known.filter((item) => item.value !== null);
    draw = (width, title) => scatter(shown, width, title);
  } else if (points) {
    shown = known;
    draw = (width, title) => lines(points, width, title);
  } else {
    const labels = new Set([...new Set(items.map((item) => item.label))].slice(0, MAX_BARS));
    shown = series === null ? items.slice(0, MAX_BARS) : items.filter((x) => labels.has(x.label));
    draw = (width, title) => bars(shown, kind, width, title);
  }
  const by = [...naming, series ?? []].flat().map((at) => columns[at].name);
  const title = `${capital(headed(columns[y]))} by ${by.join(" and ")}`;
  const blanks = kind === "scatter" || points ? items.length - shown.length : 0;
  const cut = reply.row_count - shown.length - blanks;
  const omissions = [
    cut > 0 && `the last ${whole(cut)} of ${counted(reply.row_count, "row")}`,
    blanks > 0 && `${counted(blanks, "row")} with a blank`,
  ].filter(Boolean);
  const left = omissions.length ? `, leaving out ${omissions.join(" and ")}` : "";
  return [html("figcaption", {}, title + left), responsive((width) => draw(width, title))];
}

/** The points of each series, where each has one row for a time. */
function overTime(items, column) {
  const series = new Map();
  const placed = items.map((item) => ({ ...item, at: position(item.label, column) }));
  if (placed.some((item) => Number.isNaN(item.at))) return null;
  for (const item of placed.sort((a, b) => a.at - b.at)) {
    if (!series.has(item.series)) series.set(item.series, []);
    const last = series.get(item.series).at(-1);
    if (item.at === last?.at) return null;
    // A line across a missing day or period would show values that the data does not hold.
    const joined = last && last.value !== null && item.at - last.at < 1.5;
    series.get(item.series).push({ ...item, joined });
  }
  return [...series.values()].some((points) => points.length > 2) ? series : null;
}

const DAY = 24 * 3600 * 1000;

/** Where a label lies in time, such that days or periods are 1 apart, or NaN. */
function position(label, { type }) {
  if (/^\d{4}-\d\d-\d\d/.test(label)) {
    const days = Date.parse(label.length > 10 ? `${label}Z` : label) / DAY;
    return type === "period" ? days / 7 : days; // such a period is a week, named by its first day
  }
  const [, year, quarter, part] = label.match(/^(\d{1,4})(?:-(Q?)(\d\d?))?$/) ?? [];
  return part ? year * (quarter ? 4 : 12) + Number(part) : Number(year);
}
