// Shifting, mirroring and turning a whole problem: its men, and the squares that its texts name.

import { colorOf, coordinates, manName, readMen, squareOf, writeMen } from "../../shared/men.js";

/** @import { Draft } from "../../shell/types.js" */

/** @typedef {(file: number, rank: number) => [number, number]} Image Where a square goes. It may be off the board. */

const SQUARE = /[a-h][1-8]/g;

/** A ply in any algebraic notation: the file and the rank that it starts from, a sign, and where it ends. */
const PLY = /([a-h]?)([1-8]?)([-x:*×]?)([a-h][1-8])/g;

/** A twin's command that moves the whole board, or else a square. */
const TWIN_WORDS = /(rot\w*)\s+(90|270)|(mir\w*)\s+(\w\d)\W+(\w\d)|(shi\w*\s+)(\w\d)(\W+)(\w\d)|[a-h][1-8]/gi;

/** Each mirror's name, by the step from one of its two corners to the other. */
const MIRRORS = new Map([
  ["7,0", "a1<-->h1"],
  ["0,7", "a1<-->a8"],
  ["7,7", "a1<-->h8"],
  ["7,-7", "a8<-->h1"],
]);

/**
 * @param {string} square
 * @param {Image} image
 */
function moved(square, image, what = square) {
  const to = squareOf(...image(...coordinates(square.toLowerCase())));
  if (!to) throw new RangeError(`that would push ${what} off the board`);
  return to;
}

/**
 * The step between two squares after the change, in files and ranks.
 * @type {(from: string, to: string, image: Image) => number[]}
 */
function stepAfter(from, to, image) {
  const [start, end] = [from, to].map((square) => image(...coordinates(square.toLowerCase())));
  return [end[0] - start[0], end[1] - start[1]];
}

/** @type {(text: string, image: Image) => string} */
const movedSquares = (text, image) => text.replace(SQUARE, (square) => moved(square, image));

/** @type {(twins: string, image: Image) => string} */
function movedTwins(twins, image) {
  const [right, up] = [stepAfter("a1", "b1", image), stepAfter("a1", "a2", image)];
  const isMirror = right[0] * up[1] - right[1] * up[0] < 0;
  return twins.replace(TWIN_WORDS, (words, rotate, angle, mirror, one, other, shift, from, arrow, to) => {
    if (rotate) return isMirror ? `${rotate} ${360 - Number(angle)}` : words;
    if (mirror) {
      const step = stepAfter(one, other, image);
      const name = MIRRORS.get(String(step)) ?? MIRRORS.get(String(step.map((it) => -it)));
      return name ? `${mirror} ${name}` : words;
    }
    if (!shift) return moved(words, image);
    // Only the step between its squares counts, so they stay if that does.
    const isSameStep = String(stepAfter(from, to, image)) === String(stepAfter(from, to, (...same) => same));
    return isSameStep ? words : shift + moved(from, image) + arrow + moved(to, image);
  });
}

/**
 * A ply may name only the file or the rank that it starts from. A quarter turn makes the one into the other.
 * @type {(solution: string, image: Image) => string}
 */
function movedPlies(solution, image) {
  return solution.replace(PLY, (_, file, rank, sign, to) => {
    const end = moved(to, image);
    if (!file && !rank) return sign + end;
    const start = moved((file || to[0]) + (rank || to[1]), image);
    const keepsFiles = stepAfter("a1", "a2", image)[0] === 0;
    return (file && rank ? start : start[Number(Boolean(file) !== keepsFiles)]) + sign + end;
  });
}

/**
 * The changed fields, and the names of those that had to stay because a square of theirs would leave the board.
 * It throws if a man would.
 * @param {Draft} draft
 * @param {Image} image
 */
export function transformed(draft, image) {
  const men = [...readMen(draft.board)];
  const board = new Map(men.map(([at, man]) => [moved(at, image, `the ${manName(man)} on ${at}`), man]));
  /** @type {{changes: Partial<Draft>, left: string[]}} */
  const result = { changes: { board: writeMen(board) }, left: [] };
  const movers = /** @type {const} */ ([
    ["stipulation", movedSquares],
    ["options", movedSquares],
    ["twins", movedTwins],
    ["solution", movedPlies],
  ]);
  for (const [field, move] of movers) {
    try {
      result.changes[field] = move(draft[field], image);
    } catch {
      result.left.push(field);
    }
  }
  return result;
}

/**
 * The men change colour, and so do those that the twins add.
 * @param {Draft} draft
 * @returns {Partial<Draft>}
 */
export function withColorsSwapped({ board, twins }) {
  const swapped = (/** @type {string} */ man) =>
    colorOf(man) === "white" ? man.toLowerCase() : man.toUpperCase();
  return {
    board: board.replace(/[a-z]/gi, swapped),
    twins: twins.replace(/\b(?:(white)|black)\b/gi, (_, white) => (white ? "black" : "white")),
  };
}
