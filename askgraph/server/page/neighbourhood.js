// A thing and those that one link joins to it, drawn by name.

import { html, responsive, svg } from "./dom.js";
import { cellText, fitted, whole } from "./text.js";

const MOST = 20;
const ROW = 28;
const FONT = "13px";

/** A figure where the rows are all one link from a thing that was named, or else null. */
export function neighbourhood({ plan, rows, row_count: count }) {
  const lone = plan?.columns?.length === 1 && plan.columns[0].node === "this";
  const centre = lone && centreOf(plan.of);
  if (!centre || rows.length < 2) return null;
  const names = rows.slice(0, MOST).map(([name]) => cellText(name));
  const left = count > names.length ? `, leaving out ${whole(count - names.length)}` : "";
  const title = `One link from ${centre}${left}`;
  const draw = (width) => {
    const [hub, rim, middle] = [width * 0.3, width * 0.55, (names.length * ROW) / 2];
    const spoke = (name, index) => {
      const y = (index + 0.5) * ROW;
      return [
        svg("line", { class: "axis", x1: hub, y1: middle, x2: rim, y2: y }),
        svg("circle", { class: "bar series-0", cx: rim, cy: y, r: 4 }),
        svg("text", { class: "name", x: rim + 10, y }, fitted(name, width - rim - 10, FONT)),
      ];
    };
    return svg(
      "svg",
      { width, height: 2 * middle, role: "img", "aria-label": `Neighbourhood: ${title}` },
      names.map(spoke),
      svg("circle", { class: "bar series-1", cx: hub, cy: middle, r: 6 }),
      svg("text", { class: "end name", x: hub - 12, y: middle }, fitted(centre, hub - 12, FONT)),
    );
  };
  return html("figure", { class: "chart" }, html("figcaption", {}, title), responsive(draw));
}

/** The name that the set is one link from: in at one end of an edge list, and out at the other. */
function centreOf(set) {
  if (set?.node === "combine" && set.operator === "union") {
    const centre = centreOf(set.left);
    return centre === centreOf(set.right) ? centre : null;
  }
  const { hop, of: edges } = set ?? {};
  const linked = edges?.hop?.inverse && hop && !hop.inverse && edges.hop.start === hop.end;
  if (!linked || set.deep || edges.deep || edges.of.of?.node !== "all") return null;
  const { operator, operands } = edges.of.where ?? {};
  const values = operator === "=" ? operands[1].values : null;
  return values?.length === 1 && operands[1].kind === "text" ? values[0] : null;
}
