// Turns and results in words.

import { fill, html } from "../shared/dom.js";
import { colorOf, readMen } from "../shared/men.js";
import { capitalised } from "../shared/notices.js";

/** @import { Tree } from "./tree.js" */
/** @import { Color, Position } from "../shell/types.js" */

/** A longer series is only counted, and not drawn. */
const MOST_PIPS = 16;

/** So many plies stand for a game in a list. */
const SUMMARY = 10;

/** @param {Color} color */
export const opponent = (color) => (color === "white" ? "black" : "white");

/**
 * The series, or in the Fibonacci games the move number.
 * @param {Position} position
 */
export const turnNumber = ({ series, fen }) => series ?? Number(fen.split(" ")[5]);

/**
 * @param {Position} position
 * @returns {Color | null}
 */
export const winner = ({ result }) => (result === "1-0" ? "white" : result === "0-1" ? "black" : null);

/** @param {Position} position */
export const winName = ({ hasMate }) => (hasMate ? "mate" : "win");

/**
 * A ply without the `W:` or `B:` that says whose man moves.
 * @param {string} text
 */
export const bareText = (text) => text.replace(/^[WB]:/, "");

/**
 * The first plies of a game and its result, to know it by.
 * @param {Tree} tree
 */
export function gameSummary(tree) {
  const last = tree.end(tree.root);
  const [plies, result] = [
    tree.path(last).map(({ text }) => bareText(text)),
    last.result ?? last.position.result,
  ];
  return [...plies.slice(0, SUMMARY), plies.length > SUMMARY && "…", result !== "*" && result]
    .filter(Boolean)
    .join(" ");
}

/**
 * Why a game is over, in a sentence or two. It is empty if the game goes on.
 * @param {Position} position
 */
export function explainResult(position) {
  const [{ result, note, italianMate, hasMate, fen }, won] = [position, winner(position)];
  if (result === "*") return note ? `${capitalised(note)}.` : "";
  if (!won) return note ? `${capitalised(note)}.` : "Stalemate: a ply is due, and there is no legal one.";
  const [us, them] = [capitalised(won), capitalised(opponent(won))];
  if (italianMate)
    return `Italian mate: each of ${them}'s parries would give check, which only the last ply of a series may do.`;
  if (hasMate) return `${them}'s king is in check, and no ply parries it.`;
  const colors = [...readMen(fen).values()].map(colorOf);
  if (!colors.includes(opponent(won))) return `${us} has taken the last man.`;
  return `${us} has no ${colors.includes(won) ? "legal ply" : "men left"}, and that wins in this game.`;
}

/**
 * Says whose turn it is, which colour moves and how many plies are left, or how the game has ended.
 * @param {HTMLElement} element
 * @param {Position} position
 */
export function showTurn(element, position) {
  const { series, chooser, mover, played, left, result, check, italianMate, alternates } = position;
  const won = winner(position);
  /** @type {(color: string, headline: string, detail: string, pips?: HTMLElement[]) => void} */
  const show = (color, headline, detail, pips = []) => {
    const words = html("p", {}, html("b", {}, headline), " ", html("span", {}, detail));
    fill(
      element,
      html("i", { class: `swatch ${color}` }),
      words,
      html("span", { class: "pips", "aria-hidden": "true" }, ...pips),
    );
  };
  if (won)
    return show(
      won,
      `${capitalised(won)} wins`,
      `${italianMate ? "Italian mate" : check ? "Mate" : "The game is over"}, ${result}`,
    );
  if (result !== "*") return show("draw", "Drawn", result);
  const whose = mover === chooser ? `A ${mover} man moves` : `${capitalised(chooser)} moves a ${mover} man`;
  const detail = [whose, check && "in check", series && `${left} ${left === 1 ? "ply" : "plies"} left`]
    .filter(Boolean)
    .join(", ");
  if (!series) return show(chooser, `Move ${turnNumber(position)}: ${capitalised(chooser)} chooses`, detail);
  const pips = Array.from({ length: series <= MOST_PIPS ? series : 0 }, (_, ply) => {
    const color = alternates && (ply - played) % 2 ? opponent(mover) : mover;
    return html("i", { class: `swatch ${color} ${ply < played ? "done" : ply === played ? "due" : ""}` });
  });
  show(chooser, `Series ${series}: ${capitalised(chooser)}`, detail, pips);
}
