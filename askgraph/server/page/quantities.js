// Which columns hold amounts that can be set side by side.

/**
 * A column that names its unit has only that one. One that names none is either a plain number or
 * in several units, and no note says so where another column gives each row's unit. So the plan
 * is searched for attributes whose unit varies.
 */
export function isQuantity({ columns, plan, notes }, at, schema) {
  const column = plan.columns[at];
  if (columns[at].type !== "number" || column.node === "key") return false;
  if (columns[at].unit || column.function === "count") return true;
  if (notes.some((note) => note.code === "units")) return false;
  const attributes = schema.types.flatMap((type) => type.attributes);
  const named = (name) => attributes.filter((each) => each.name === name);
  if (named(column.attribute ?? column.value?.attribute).some(isLabel)) return false;
  const read = attributesIn(column).flatMap(named);
  return !read.some((each) => each.unit_from) && new Set(read.flatMap(unitOf)).size < 2;
}

const isLabel = (attribute) => attribute.identifier || attribute.figure === "code";

const unitOf = (attribute) => attribute.unit ?? [];

function attributesIn(node) {
  if (node === null || typeof node !== "object") return [];
  const inner = Object.values(node).flatMap(attributesIn);
  return node.node === "get" ? [node.attribute, ...inner] : inner;
}
