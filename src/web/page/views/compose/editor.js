// Setting up a diagram: the palette, and the changes to the whole board.

import { button, html } from "../../shared/dom.js";
import { Gestures, followPointer } from "../../game/gestures.js";
import { transformed, withColorsSwapped } from "./transforms.js";
import { manName, readMen, writeMen } from "../../shared/men.js";
import { notify } from "../../shared/notices.js";
import { iconButton, manShape } from "../../shared/shapes.js";
import { sentence } from "../../shell/wording.js";

/** @import { Board } from "../../shared/board.js" */
/** @import { Image } from "./transforms.js" */
/** @import { Draft } from "../../shell/types.js" */

/**
 * @typedef {object} Diagram
 * @property {() => Draft} draft
 * @property {(changes: Partial<Draft>) => void} change
 * @property {() => boolean} regain Brings the diagram back if the board shows something else, and says if it did.
 */

const [HAND, ERASER] = ["hand", "eraser"];

export class Editor {
  /**
   * @param {Board} board
   * @param {Diagram} diagram
   */
  constructor(board, diagram) {
    this.board = board;
    this.diagram = diagram;
    /** A man's letter, the hand or the eraser. */
    this.tool = HAND;
    this.gestures = new Gestures(board, {
      press: (square) => diagram.regain() || this.apply(square),
      lift: (square) => (board.men.has(square) ? [] : null),
      switches: () => false,
      move: (from, to) => this.put([from, undefined], [to, this.men().get(from)]),
      type: (square, key) => this.type(square, key),
    });
    this.tools = new Map([
      ...[..."KQRBNP"].map((letter) => this.manButton(letter)),
      [HAND, iconButton("hand", "Move men", () => this.choose(HAND))],
      ...[..."kqrbnp"].map((letter) => this.manButton(letter)),
      [ERASER, iconButton("erase", "Remove men", () => this.choose(ERASER))],
    ]);
    this.palette = html(
      "div",
      { class: "palette", role: "group", "aria-label": "Men to place" },
      ...this.tools.values(),
    );
    this.transforms = html(
      "div",
      { class: "steps", role: "group", "aria-label": "Change the whole diagram" },
      ...this.transformButtons(),
    );
    this.choose(HAND);
  }

  men() {
    return readMen(this.diagram.draft().board);
  }

  /** @param {string} tool */
  choose(tool) {
    this.tool = tool === this.tool ? HAND : tool;
    this.gestures.select(null);
    for (const [name, element] of this.tools) element.ariaPressed = String(name === this.tool);
  }

  /**
   * A man who can be chosen, or dragged onto the board.
   * @param {string} letter
   * @returns {[string, HTMLButtonElement]}
   */
  manButton(letter) {
    const element = button(manShape(letter), () => this.choose(letter), {
      "aria-label": manName(letter),
      title: manName(letter),
    });
    element.addEventListener("pointerdown", (press) => {
      const figure = manShape(letter);
      figure.classList.add("dragged");
      /** @param {PointerEvent} event */
      const drag = (event) => {
        this.diagram.regain();
        this.board.put(
          this.board.element.appendChild(figure),
          this.gestures.point(event).map((it) => it - 0.5),
        );
      };
      followPointer(press, drag, (event) => {
        figure.remove();
        const square = event && this.gestures.squareUnder(event);
        if (square) this.put([square, letter]);
      });
    });
    return [letter, element];
  }

  /**
   * Puts men on squares, or with no man empties them. A king who is put down leaves his old square.
   * @param {...[string | null, string | undefined]} changes
   */
  put(...changes) {
    const men = this.men();
    for (const [square, letter] of changes) {
      if (!square) continue;
      if (letter?.toLowerCase() === "k") men.forEach((man, old) => man === letter && men.delete(old));
      if (letter) men.set(square, letter);
      else men.delete(square);
    }
    this.diagram.change({ board: writeMen(men) });
  }

  /**
   * Uses the tool on a square, unless it is the hand. A man put on his own like takes him off.
   * @param {string} square
   */
  apply(square) {
    if (this.tool === HAND) return false;
    this.put([square, this.tool === ERASER || this.men().get(square) === this.tool ? undefined : this.tool]);
    return true;
  }

  /**
   * @param {string} square
   * @param {string} key
   */
  type(square, key) {
    const letter = { S: "N", s: "n" }[key] ?? key;
    const isMan = /^[kqrbnp]$/i.test(letter);
    if (!isMan && key !== "Delete" && key !== "Backspace") return false;
    this.put([square, isMan ? letter : undefined]);
    return true;
  }

  /** The directions are those of the screen, whichever side is at the bottom. */
  transformButtons() {
    /** @type {(right: number, up: number) => () => void} */
    const shift = (right, up) => () => {
      const sign = this.board.isFlipped ? -1 : 1;
      this.transform((file, rank) => [file + sign * right, rank + sign * up]);
    };
    return [
      iconButton("left", "Shift left", shift(-1, 0)),
      iconButton("up", "Shift up", shift(0, 1)),
      iconButton("down", "Shift down", shift(0, -1)),
      iconButton("right", "Shift right", shift(1, 0)),
      iconButton("mirror", "Mirror left and right", () => this.transform((file, rank) => [7 - file, rank])),
      iconButton("invert", "Mirror top and bottom", () => this.transform((file, rank) => [file, 7 - rank])),
      iconButton("turn", "Rotate clockwise", () => this.transform((file, rank) => [rank, 7 - file])),
      iconButton("colors", "Swap the colours", () =>
        this.diagram.change(withColorsSwapped(this.diagram.draft())),
      ),
      iconButton("clear", "Clear the board", () => this.diagram.change({ board: writeMen(new Map()) })),
    ];
  }

  /** @param {Image} image */
  transform(image) {
    try {
      const { changes, left } = transformed(this.diagram.draft(), image);
      this.diagram.change(changes);
      if (left.length)
        notify(`The ${left.join(" and the ")} cannot follow, since a square would leave the board.`, true);
    } catch (error) {
      notify(sentence(error));
    }
  }
}
