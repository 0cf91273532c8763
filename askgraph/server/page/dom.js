// Builds elements. A string child becomes a text node, so nothing from the data is ever markup.

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, children);

/** Replaces an element's children. Lists are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** A holder for `draw(width)`, drawn again when the width changes so that text keeps its size. */
export function responsive(draw) {
  const holder = html("div", { class: "drawing" });
  let drawn = 0;
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      const width = holder.clientWidth;
      if (width && width !== drawn) fill(holder, draw((drawn = width)));
    }),
  ).observe(holder);
  return holder;
}

/** What went wrong, with a way to try again or, where the data has changed, to ask again. */
export const failure = (error, retry, askAgain) =>
  html(
    "div",
    { class: "failure", role: "alert" },
    html("p", {}, error.message),
    error.stale && askAgain
      ? button({ click: () => askAgain() }, "Ask again")
      : retry && button({ click: () => retry() }, "Try again"),
  );
