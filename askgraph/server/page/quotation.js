// A quoted passage. Markdown's tables and lists are laid out; no word is changed, and none is markup.

import { html } from "./dom.js";
import { table } from "./table.js";

const ITEM = /^\s*(?:[-*+]|(\d+)[.)])\s+/;
const RULE = /^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?$/;

export function quotation(text) {
  const lines = text.split(/\r?\n/);
  const blocks = [];
  while (lines.length > 0) {
    const take = (fits) => {
      const end = lines.findIndex((line, at) => at > 0 && !fits(line, at));
      return lines.splice(0, end < 0 ? lines.length : end);
    };
    if (RULE.test(lines[1] ?? "")) blocks.push(grid(take((line) => line.includes("|"))));
    else if (ITEM.test(lines[0])) blocks.push(list(take((x) => ITEM.test(x) || /^\s+\S/.test(x))));
    else {
      const prose = take((line, at) => !ITEM.test(line) && !RULE.test(lines[at + 1] ?? ""));
      blocks.push(html("p", {}, prose.join("\n").trim()));
    }
  }
  return html("blockquote", {}, blocks);
}

const cells = (line) =>
  line
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

function grid([head, , ...body]) {
  const rows = body.map(cells);
  const width = Math.max(cells(head).length, ...rows.map((row) => row.length));
  const heads = Array.from({ length: width }, (_, at) => ({ text: cells(head)[at] ?? "" }));
  return table("Quoted table", heads, rows, "");
}

function list(lines) {
  const items = [];
  for (const line of lines) {
    if (ITEM.test(line)) items.push(html("li", { value: line.match(ITEM)[1] }));
    items.at(-1).append(`${line.replace(ITEM, "").trim()} `);
  }
  return html(lines[0].match(ITEM)[1] ? "ol" : "ul", {}, items);
}
