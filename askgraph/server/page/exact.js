// Reads JSON without rounding its numbers.

/** A decimal that a float would print differently. It prints as it was written. */
class Exact {
  constructor(digits) {
    this.digits = digits;
  }

  toString() {
    return this.digits;
  }

  // For drawing, and for the few whole numbers of a plan. A plan's constants are strings.
  valueOf() {
    return Number(this.digits);
  }

  toJSON() {
    return this.valueOf();
  }
}

export const isNumber = (cell) => typeof cell === "number" || cell instanceof Exact;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Not every browser shows a reviver the source text, so each number is swapped for an index. */
export function parse(json) {
  const numbers = [];
  const indexed = json.replace(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : numbers.push(token) - 1,
  );
  return JSON.parse(indexed, (_, value) => {
    if (typeof value !== "number") return value;
    const digits = numbers[value];
    return String(Number(digits)) === digits ? Number(digits) : new Exact(digits);
  });
}
