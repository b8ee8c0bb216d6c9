// Turns and results in words.

import { fill, html } from "../shared/dom.js";
import { capitalised } from "../shared/notices.js";

/** @import { Color, Position } from "../shell/types.js" */

/** A longer series is only counted, and not drawn. */
const MOST_PIPS = 16;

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
 * Says whose turn it is, which colour moves and how many plies are left, or how the game has ended.
 * @param {HTMLElement} element
 * @param {Position} position
 */
export function showTurn(element, position) {
  const { series, chooser, mover, played, left, result, check, note, alternates } = position;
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
  if (won) return show(won, `${capitalised(won)} wins`, `${check ? "Mate" : "The game is over"}, ${result}`);
  if (result !== "*") return show("draw", "Drawn", note ? capitalised(note) : "There is no legal ply");
  const whose = mover === chooser ? `A ${mover} man moves` : `${capitalised(chooser)} moves a ${mover} man`;
  const detail = [whose, check && "in check", series && `${left} ${left === 1 ? "ply" : "plies"} left`, note]
    .filter(Boolean)
    .join(", ");
  if (!series) return show(chooser, `Move ${turnNumber(position)}: ${capitalised(chooser)} chooses`, detail);
  const pips = Array.from({ length: series <= MOST_PIPS ? series : 0 }, (_, ply) => {
    const color = alternates && (ply - played) % 2 ? opponent(mover) : mover;
    return html("i", { class: `swatch ${color} ${ply < played ? "done" : ply === played ? "due" : ""}` });
  });
  show(chooser, `Series ${series}: ${capitalised(chooser)}`, detail, pips);
}
