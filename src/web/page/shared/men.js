// The men on their squares. The rules are the server's: a ply here is known to be legal.

/** @typedef {Map<string, string>} Men From squares such as e4 to the letters of a FEN. */

export const FILES = "abcdefgh";

/** From a8 to h8, and on to h1. */
export const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

export const SKIP = "0000";

export const INITIAL_ARRAY = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @param {string} letter */
export const colorOf = (letter) => (letter in ROLES ? "black" : "white");

/** @param {string} letter */
export const manName = (letter) => `${colorOf(letter)} ${ROLES[letter.toLowerCase()]}`;

/**
 * The file and the rank, each from 0.
 * @param {string} square
 * @returns {[number, number]}
 */
export const coordinates = (square) => [FILES.indexOf(square[0]), Number(square[1]) - 1];

/**
 * Null off the board.
 * @param {number} file
 * @param {number} rank
 */
export const squareOf = (file, rank) =>
  FILES[file] && rank >= 0 && rank < 8 ? FILES[file] + (rank + 1) : null;

/**
 * @param {string} fen
 * @returns {Men}
 */
export function readMen(fen) {
  const letters = fen
    .split(" ")[0]
    .replaceAll("/", "")
    .replace(/\d/g, (empty) => ".".repeat(Number(empty)));
  return new Map(
    SQUARES.flatMap((square, place) =>
      /[a-z]/i.test(letters[place] ?? "") ? [[square, letters[place]]] : [],
    ),
  );
}

/**
 * The first field of a FEN.
 * @param {Men} men
 */
export function writeMen(men) {
  const letters = SQUARES.map((square) => (men.get(square) ?? ".") + (square[0] === "h" ? "/" : ""));
  return letters
    .join("")
    .slice(0, -1)
    .replace(/\.+/g, (empty) => String(empty.length));
}

/**
 * The men after a ply in UCI.
 * @param {Men} before
 * @param {string} ply
 * @returns {Men}
 */
export function afterPly(before, ply) {
  const [from, to, promotion] = [ply.slice(0, 2), ply.slice(2, 4), ply[4]];
  const man = before.get(from);
  if (!man) return before;
  const [men, role, across] = [new Map(before), man.toLowerCase(), coordinates(to)[0] - coordinates(from)[0]];
  if (role === "p" && across && !men.has(to)) men.delete(to[0] + from[1]);
  men.delete(from);
  men.set(to, !promotion ? man : man === role ? promotion : promotion.toUpperCase());
  const isCastling = role === "k" && Math.abs(across) === 2;
  return isCastling ? afterPly(men, (across > 0 ? "h_f_" : "a_d_").replaceAll("_", from[1])) : men;
}

/**
 * A ply in UCI as a player would write it, such as Bf1-c4. It need not be legal.
 * @param {Men} men
 * @param {string} ply
 */
export function longText(men, ply) {
  const [from, to, promotion] = [ply.slice(0, 2), ply.slice(2, 4), ply.slice(4).toUpperCase()];
  const letter = men.get(from)?.toUpperCase().replace("P", "");
  return letter === undefined
    ? ply
    : letter + from + (men.has(to) ? "x" : "-") + to + (promotion && `=${promotion}`);
}
