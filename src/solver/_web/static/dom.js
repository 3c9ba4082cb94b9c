// Builds elements. Strings only ever become text nodes, so no input can turn into markup.

const SVG = "http://www.w3.org/2000/svg";

/** `tag` is a name and its classes ("div.card.small"). Attributes may be left out. */
export function h(tag, ...rest) {
  return build(tag, (name) => document.createElement(name || "div"), rest);
}

export function svg(tag, ...rest) {
  return build(tag, (name) => document.createElementNS(SVG, name), rest);
}

function build(tag, create, rest) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) set(element, key, value);
  return fill(element, rest);
}

function set(element, key, value) {
  if (value === false || value == null) return;
  if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
  else if (key === "class") element.classList.add(...value.split(" ").filter(Boolean));
  // The content policy forbids style attributes, but not the style object.
  else if (key.startsWith("--")) element.style.setProperty(key, value);
  else element.setAttribute(key, value === true ? "" : value);
}

/** Replaces the children. Lists are flattened, and false, null and "" are skipped. */
export function fill(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...kept);
  return element;
}

/** Like fill, but keyboard focus moves to the child that has the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
