// Moving men on a board by dragging, by tapping two squares, or with the keyboard.

/** @import { Board } from "../shared/board.js" */

/**
 * @typedef {object} Hands
 * @property {(square: string) => boolean} press Hears of each square pressed, and says whether it has dealt with it.
 * @property {(square: string) => string[] | null} lift The targets of the man there, or null if he cannot be lifted.
 * @property {(from: string, to: string) => boolean} switches Whether a tap on `to` selects its man instead.
 * @property {(from: string, to: string | null) => void} move `to` is null off the board.
 * @property {(square: string, key: string) => boolean} [type] Says whether it has dealt with another key.
 */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A press that moves further, in pixels, is a drag. */
const SLACK = 4;

/**
 * Follows a pointer until it is let go. A press that does not move calls neither.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} move
 * @param {(event: PointerEvent | null) => void} drop It gets null if the browser takes the pointer away.
 * @param {() => void} [tap]
 */
export function followPointer(press, move, drop, tap) {
  const over = new AbortController();
  let hasMoved = false;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event.pointerId !== press.pointerId) return;
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
    if (event.type === "pointermove") return hasMoved && move(event);
    over.abort();
    if (hasMoved) drop(event.type === "pointerup" ? event : null);
    else tap?.();
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    addEventListener(type, follow, { signal: over.signal });
  }
}

export class Gestures {
  /**
   * @param {Board} board
   * @param {Hands} hands
   */
  constructor(board, hands) {
    this.board = board;
    this.hands = hands;
    /** @type {string | null} */
    this.selected = null;
    /** The one square that the Tab key stops at. */
    this.cursor = "";
    this.moveCursor("e2");
    board.element.classList.add("playable");
    board.grid.addEventListener("pointerdown", (event) => this.press(event));
    board.grid.addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || !this.key(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /**
   * A pointer's column and row, which need not be whole.
   * @param {PointerEvent} event
   */
  point({ clientX, clientY }) {
    const { left, top, width } = this.board.grid.getBoundingClientRect();
    return [(8 * (clientX - left)) / width, (8 * (clientY - top)) / width];
  }

  /** @param {PointerEvent} event */
  squareUnder(event) {
    const [column, row] = this.point(event).map(Math.floor);
    return this.board.squareAt(column, row);
  }

  /** @param {string | null} square */
  select(square) {
    const targets = square ? this.hands.lift(square) : null;
    this.selected = targets && square;
    this.board.mark({ selected: this.selected ? [this.selected] : [], target: targets ?? [] });
  }

  /**
   * @param {string} from
   * @param {string | null} to
   */
  move(from, to) {
    this.select(null);
    this.hands.move(from, to);
  }

  /**
   * Moves the selected man to a square, or else selects the man on it.
   * @param {string} square
   */
  choose(square) {
    const from = this.selected;
    if (this.hands.press(square)) this.select(null);
    else if (from && from !== square && !this.hands.switches(from, square)) this.move(from, square);
    else this.select(square);
  }

  /** @param {PointerEvent} event */
  press(event) {
    const [square, { board }] = [this.squareUnder(event), this];
    if (!square || event.button !== 0) return;
    // The board takes no focus from a pointer, so that the arrow keys go on stepping through the plies.
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const wasSelected = this.selected === square;
    this.choose(square);
    const figure = board.figures.get(square);
    if (this.selected !== square || !figure) return;
    /** @param {PointerEvent} moved */
    const drag = (moved) => {
      figure.classList.add("dragged");
      board.put(
        figure,
        this.point(moved).map((it) => it - 0.5),
      );
    };
    /** @param {PointerEvent | null} dropped */
    const drop = (dropped) => {
      const to = dropped && this.squareUnder(dropped);
      board.show(board.men);
      if (dropped && this.selected === square && to !== square) this.move(square, to);
      requestAnimationFrame(() => requestAnimationFrame(() => figure.classList.remove("dragged")));
    };
    followPointer(event, drag, drop, () => wasSelected && this.select(null));
  }

  /** @param {string} square */
  moveCursor(square) {
    this.board.cells.get(this.cursor)?.removeAttribute("tabindex");
    this.board.cells.get(square)?.setAttribute("tabindex", "0");
    this.cursor = square;
  }

  /** @param {string} key */
  key(key) {
    const { board, cursor } = this;
    if (key in DIRECTIONS) {
      const [[column, row], [right, down]] = [board.place(cursor), DIRECTIONS[key]];
      this.moveCursor(board.squareAt(column + right, row + down) ?? cursor);
      board.cells.get(this.cursor)?.focus();
    } else if (key === "Escape" || ((key === "Enter" || key === " ") && this.selected === cursor)) {
      this.select(null);
    } else if (key === "Enter" || key === " ") {
      this.choose(cursor);
    } else {
      return this.hands.type?.(cursor, key) ?? false;
    }
    return true;
  }
}
