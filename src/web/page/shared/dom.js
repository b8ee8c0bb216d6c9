// Making and finding elements. Text always goes in as text, and never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {Child | Child[]} face
 * @param {() => unknown} action
 * @param {Record<string, string>} attributes
 */
export function button(face, action, attributes = {}) {
  const made = html("button", { type: "button", ...attributes }, ...[face].flat());
  made.addEventListener("click", action);
  return made;
}

/**
 * The element that the page is known to have.
 * @template {Element} Kind
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function find(root, selector, kind) {
  const found = root.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * Gives each button with a `data-do` under the root its action.
 * @param {ParentNode} root
 * @param {Record<string, () => unknown>} actions
 */
export function bind(root, actions) {
  for (const [name, action] of Object.entries(actions)) {
    find(root, `[data-do=${name}]`, HTMLButtonElement).addEventListener("click", action);
  }
}

/**
 * Scrolls a list, and not the page, until an item of it shows.
 * @param {Element} list
 * @param {Element} item
 */
export function reveal(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top - 4, Math.max(inner.bottom - outer.bottom + 4, 0));
}
