// Builds elements. Strings always become text, never markup.

const SVG = "http://www.w3.org/2000/svg";

/** @type {(children: any[]) => (Node | string)[]} */
const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false);

const RIGHT_TO_LEFT = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u200f\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";
// Such words with the spaces between them, or a mark that turns round whatever follows it.
const TURNING = new RegExp(`([${RIGHT_TO_LEFT}]+(?:[\\s\\u200c\\u200d'.-]+[${RIGHT_TO_LEFT}]+)*|[\\u202a-\\u202e\\u2066-\\u2069]\\S*)`, "u");
const PLAIN_TEXT = ["bdi", "option", "textarea"];

/**
 * The children, with right-to-left words set apart: a name in a sentence must not reorder the rest.
 * @param {Element} parent
 * @param {Content[]} children
 */
function isolated(parent, children) {
  if (!(parent instanceof HTMLElement) || PLAIN_TEXT.includes(parent.localName)) return present(children);
  return present(children).map((child) => {
    if (typeof child !== "string" || !TURNING.test(child)) return child;
    const whole = document.createElement("span");
    whole.append(...child.split(TURNING).map((part, at) => (at % 2 ? h("bdi", null, part) : part)));
    return whole;
  });
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Json | null | undefined} attributes
 * @param {Content[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's policy forbids style attributes, but not styles set by script.
    else if (name === "style") Object.entries(value).forEach((s) => element.style.setProperty(...s));
    else if (typeof value !== "boolean" || name.startsWith("aria-")) element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  element.append(...isolated(element, children));
  return element;
}

/**
 * `h("button", {class: "primary", onclick: save}, "Save")`. Null and false children are left out.
 * @type {<T extends keyof HTMLElementTagNameMap>(tag: T, attributes?: Json | null, ...children: Content[]) => HTMLElementTagNameMap[T]}
 */
export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

/**
 * As `h`, for SVG.
 * @type {(tag: string, attributes?: Json | null, ...children: Content[]) => SVGElement}
 */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

/** @type {<E extends HTMLElement = HTMLElement>(id: string) => E} */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

/** @param {Element} parent @param {() => void} change */
function keepingFocus(parent, change) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  change();
  if (!key || parent.contains(document.activeElement)) return;
  const same = /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`));
  same?.focus({ preventScroll: true });
}

/**
 * Replace what `parent` holds. Focus stays with the element that has the same `data-key`.
 * @type {(parent: Element, ...children: Content[]) => void}
 */
export const fill = (parent, ...children) =>
  keepingFocus(parent, () => parent.replaceChildren(...isolated(parent, children)));

const drawnFrom = new WeakMap();

/**
 * `fill(parent, draw(data))`, unless `data` is as it was last time.
 * @template T
 * @param {Element} parent
 * @param {T} data
 * @param {(data: T) => Content} draw
 */
export function redraw(parent, data, draw) {
  const text = JSON.stringify(data);
  if (drawnFrom.has(parent) && drawnFrom.get(parent) === text) return;
  drawnFrom.set(parent, text);
  fill(parent, draw(data));
}

const drawnFor = new WeakMap();

/**
 * Fill `parent` with one element for each item, from `draw(item)`. The element of an item that is
 * as it was stays in place, which spares the processor and loses no tap that has begun on it.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => Element} draw
 */
export function redrawEach(parent, items, draw) {
  const old = new Map();
  for (const element of parent.children) {
    const text = drawnFor.get(element);
    old.set(text, [...(old.get(text) ?? []), element]);
  }
  const elements = items.map((item) => {
    const text = JSON.stringify(item);
    const element = old.get(text)?.shift() ?? draw(item);
    drawnFor.set(element, text);
    return element;
  });
  keepingFocus(parent, () => {
    for (const unwanted of [...old.values()].flat()) unwanted.remove();
    let next = parent.firstElementChild;
    for (const element of elements) {
      if (element === next) next = element.nextElementSibling;
      else parent.insertBefore(element, next);
    }
  });
}

/**
 * A player's name with their seat's colour and shape.
 * @type {(seat: string, name: string) => HTMLElement}
 */
export const player = (seat, name) =>
  h("span", { class: "player", "data-seat": seat }, h("bdi", null, name));

/**
 * Seconds as `m:ss`, or `m:ss.d` with one decimal.
 * @param {number} seconds
 */
export function clock(seconds, decimals = 0) {
  const scale = 10 ** decimals;
  const whole = Math.floor(seconds * scale + 1e-6) / scale;
  const rest = (whole % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(whole / 60)}:${rest}`;
}
