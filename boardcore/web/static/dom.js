// Making elements. A string is always set as text, so no name can become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export const option = (value, label, selected) => html("option", { value, selected }, label);

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** SVG that the server drew, which has escaped every string in it. */
export function drawn(markup, attributes = {}) {
  const group = svg("g", attributes);
  group.innerHTML = markup;
  return group;
}

/** A drawing as an image that takes whatever size it is given. */
export const small = ({ svg: markup = "", size: [width, height] }, attributes = {}) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, ...attributes }, drawn(markup));

export function chart(rows, headed) {
  const line = (row, n) => html("tr", {}, row.map((cell) => html(headed && !n ? "th" : "td", {}, cell)));
  return html("table", {}, rows.map(line));
}

/** Refill an element, and give the focus back to whatever has the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Gives a function that refills an element with what `make` returns, unless its `facts` are as before. */
export function keeper() {
  const known = new WeakMap();
  return (element, facts, make) => {
    const old = known.get(element);
    if (old?.length === facts.length && old.every((fact, n) => fact === facts[n])) return;
    known.set(element, facts);
    refill(element, make());
  };
}

/** Set attributes, and remove those that are null. */
export function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** Make these the parent's children, moving no more of them than it must. */
export function arrange(parent, elements) {
  for (const child of [...parent.children]) if (!elements.includes(child)) child.remove();
  elements.forEach((element, n) => parent.children[n] === element || parent.insertBefore(element, parent.children[n] ?? null));
}

/** JSON in the browser's storage, which may be full or switched off. */
export function kept(area, key, value) {
  const name = `boardcore ${location.pathname} ${key}`;
  try {
    if (value === undefined) return JSON.parse(window[area].getItem(name));
    window[area].setItem(name, JSON.stringify(value));
  } catch {
    // Play goes on without it.
  }
  return null;
}
