// A board as it is seen: squares, men, marks and arrows.

import { drawArrows } from "./arrows.js";
import { fill, html, svg } from "./dom.js";
import { SQUARES, coordinates, manName, squareOf } from "./men.js";
import { manShape } from "./shapes.js";

/** @import { Arrows } from "./arrows.js" */
/** @import { Men } from "./men.js" */

/** The marks that a square can have, each with its words for a screen reader. */
const SQUARE_MARKS = {
  last: "",
  check: "in check",
  moved: "has moved in this round",
  shielded: "shielded",
  selected: "selected",
  target: "legal target",
};

export class Board {
  constructor() {
    /** @type {Men} */
    this.men = new Map();
    /** @type {Map<string, SVGSVGElement>} */
    this.figures = new Map();
    /** @type {Partial<Record<keyof typeof SQUARE_MARKS, string[]>>} */
    this.marks = {};
    /** @type {Arrows[]} */
    this.arrows = [];
    this.isFlipped = false;
    this.cells = new Map(SQUARES.map((square) => [square, makeCell(square)]));
    this.grid = html("div", { class: "squares", role: "grid", "aria-label": "Board" });
    this.overlay = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
    this.element = html("div", { class: "board" }, this.grid, this.overlay);
    this.flip(false);
  }

  /**
   * A square's column and row on the screen.
   * @param {string} square
   * @returns {[number, number]}
   */
  place(square) {
    const [file, rank] = coordinates(square);
    return this.isFlipped ? [7 - file, rank] : [file, 7 - rank];
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  squareAt(column, row) {
    return this.isFlipped ? squareOf(7 - column, row) : squareOf(column, 7 - row);
  }

  flip(isFlipped = !this.isFlipped) {
    this.isFlipped = isFlipped;
    const cells = isFlipped ? [...this.cells.values()].reverse() : [...this.cells.values()];
    const row = (/** @type {number} */ place) =>
      html("div", { role: "row" }, ...cells.slice(8 * place, 8 * place + 8));
    fill(this.grid, ...Array.from({ length: 8 }, (_, place) => row(place)));
    this.show(this.men);
    this.draw(this.arrows);
  }

  /**
   * A man who has left one square for another keeps his figure, which slides there.
   * @param {Men} men
   */
  show(men) {
    const [old, before] = [this.figures, this.men];
    const gone = [...old.keys()].filter((square) => men.get(square) !== before.get(square));
    this.figures = new Map();
    for (const [square, letter] of men) {
      const place = gone.findIndex((from) => before.get(from) === letter);
      const from = before.get(square) === letter ? square : place < 0 ? "" : gone.splice(place, 1)[0];
      const figure = old.get(from) ?? this.element.insertBefore(manShape(letter), this.overlay);
      figure.dataset.man = letter + square;
      this.put(figure, this.place(square));
      this.figures.set(square, figure);
    }
    for (const square of gone) old.get(square)?.remove();
    this.men = men;
    this.mark({});
  }

  /**
   * @param {SVGElement} figure
   * @param {number[]} place A column and a row, which need not be whole.
   */
  put(figure, [column, row]) {
    figure.style.transform = `translate(${100 * column}%, ${100 * row}%)`;
  }

  /**
   * Changes the kinds of mark that are named, and leaves the others.
   * @param {Board["marks"]} marks
   */
  mark(marks) {
    const all = Object.entries(Object.assign(this.marks, marks));
    for (const [square, cell] of this.cells) {
      const kinds = /** @type {(keyof typeof SQUARE_MARKS)[]} */ (
        all.filter(([, on]) => on.includes(square)).map(([kind]) => kind)
      );
      const man = this.men.get(square);
      cell.className = [...kinds, man ? "occupied" : ""].join(" ");
      cell.ariaLabel = [square, man && manName(man), ...kinds.map((kind) => SQUARE_MARKS[kind])]
        .filter(Boolean)
        .join(", ");
    }
  }

  /** @param {string | undefined} ply */
  markLast(ply) {
    this.mark({ last: ply ? [ply.slice(0, 2), ply.slice(2, 4)] : [] });
  }

  /** @param {Arrows[]} arrows */
  draw(arrows) {
    this.arrows = arrows;
    fill(this.overlay, ...arrows.map((line) => drawArrows(line, (square) => this.place(square))));
  }
}

/** @param {string} square */
function makeCell(square) {
  return html("div", {
    role: "gridcell",
    "data-square": square,
    "data-file": square[0],
    "data-rank": square[1],
  });
}
