// Building elements. Text is only ever set as text, so names and annotations cannot become markup.

const SVG = new Set(["svg", "path", "image", "rect", "polyline", "g", "text"]);

/** h("button.quiet", {onclick, title}, "Label"). Null and false are left out, as attributes and as children. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((each) => each != null && each !== false));
  return element;
}

/** Like `fill`, and the keyboard's focus goes to the new element that has the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, ...children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  skip: "M6 12h12",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  save: "M7 4h10v16l-5-4-5 4z",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01",
  edit: "M5 19l1-4L16 5l3 3L9 18z",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  back: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  sound: "M4 10v4h4l5 4V6l-5 4zM16.5 9a4 4 0 0 1 0 6",
  mute: "M4 10v4h4l5 4V6l-5 4zM17 10l4 4M21 10l-4 4",
};

export const icon = (name) =>
  h(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/** A button that shows only an icon. */
export const tool = (name, label, onclick, attributes = {}) =>
  h("button.tool", { title: label, "aria-label": label, onclick, ...attributes }, icon(name));

export function pager(offset, shown, total, size, turn) {
  return h(
    "span.pager",
    {},
    tool("left", "Previous page", () => turn(Math.max(0, offset - size)), {
      disabled: !offset,
      "data-key": "previous",
    }),
    h("span", {}, total ? `${number(offset + 1)}–${number(offset + shown)} of ${number(total)}` : "0"),
    tool("right", "Next page", () => turn(offset + size), {
      disabled: offset + size >= total,
      "data-key": "next",
    }),
  );
}

export function choice(label, options, chosen, choose) {
  const select = h(
    "select",
    { "aria-label": label, title: label, "data-key": label, onchange: () => choose(select.value) },
    options.map(([value, text]) => h("option", { value, selected: String(value) === String(chosen) }, text)),
  );
  return select;
}

export const empty = (title, ...lines) =>
  h(
    "div.empty",
    {},
    h("strong", {}, title),
    lines.map((each) => (each instanceof Node ? each : each && h("p", {}, each))),
  );

/** A message from the library, with what it puts in backquotes as code. */
export const message = (text) =>
  text.split("`").map((part, place) => (place % 2 ? h("code", {}, part) : part));

export const number = (value) => value.toLocaleString("en-US");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const fileName = (path) => path.split(/[\\/]/).pop() || path;

/** As a player shows it: 0:07.5, 1:02:07.5 */
export function clock(seconds) {
  const tenths = Math.round(Math.max(0, seconds) * 10);
  const minutes = Math.floor(tenths / 600);
  const head =
    minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  return `${head}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
