// The pictures of the men and of the buttons.

import { button, svg } from "./dom.js";

/** @type {Map<string, Element>} */
const shapes = new Map();

/**
 * Takes the men's shapes from a diagram of the program's that has them all, so that they are drawn in one place.
 * @param {ParentNode} diagram
 */
export function learnShapes(diagram) {
  for (const man of diagram.querySelectorAll("[data-man]")) {
    shapes.set(String(man.getAttribute("data-man"))[0], svg("g", {}, ...man.cloneNode(true).childNodes));
  }
}

/** @param {string} letter */
export function manShape(letter) {
  const attributes = {
    class: "man",
    viewBox: "0 0 40 40",
    "aria-hidden": "true",
    "stroke-linejoin": "round",
  };
  return svg("svg", { ...attributes, "stroke-linecap": "round" }, shapes.get(letter)?.cloneNode(true));
}

const ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  on: "M9 5l8 7-8 7",
  end: "M18 5v14M6 5l8 7-8 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  left: "M19 12H5M11 6l-6 6 6 6",
  right: "M5 12h14M13 6l6 6-6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  turn: "M19 12a7 7 0 1 1-3-5.7M16 2l1 5-5 1",
  mirror: "M12 3v18M8 8l-5 4 5 4zM16 8l5 4-5 4z",
  invert: "M3 12h18M8 8l4-5 4 5zM8 16l4 5 4-5z",
  colors: "M12 4a8 8 0 1 0 .01 0M12 4v16M15 6v12M18 8v8",
  clear: "M4 4h16v16H4zM9 9l6 6M15 9l-6 6",
  hand: "M6 3l12 10-5.5 1 3 6-2.5 1-3-6-4 4z",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v6M14 11v6",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => unknown} action
 */
export function iconButton(icon, label, action) {
  const face = svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[icon] }),
  );
  return button(face, action, { "aria-label": label, title: label });
}
