// Asking what a pawn becomes.

import { button, html } from "../shared/dom.js";
import { manName } from "../shared/men.js";
import { manShape } from "../shared/shapes.js";

/** @import { Board } from "../shared/board.js" */
/** @import { Color } from "../shell/types.js" */

/**
 * The ply that is chosen among promotions in UCI, or the empty text if none is.
 * @param {Board} board
 * @param {string[]} plies
 * @param {Color} color
 * @returns {Promise<string>}
 */
export function choosePromotion(board, plies, color) {
  const choices = [..."qnrbk"].flatMap((role) => plies.filter((ply) => ply[4] === role));
  const dialog = html("dialog", { class: "promotion", "aria-label": "Promote to" });
  const choice = (/** @type {string} */ ply) => {
    const letter = color === "white" ? ply[4].toUpperCase() : ply[4];
    return button(manShape(letter), () => dialog.close(ply), { "aria-label": manName(letter) });
  };
  dialog.append(...choices.map(choice));
  const { left, top, width } = board.element.getBoundingClientRect();
  Object.assign(dialog.style, { left: `${left + width / 2}px`, top: `${top + width / 2}px` });
  // The touch that opened it ends in a click on it. Only a press that starts on it is an answer.
  let isPressed = false;
  dialog.addEventListener("pointerdown", () => (isPressed = true));
  dialog.addEventListener("click", ({ target }) => target === dialog && isPressed && dialog.close());
  dialog.addEventListener("keydown", ({ key }) => {
    const typed = choices.find((ply) => ply[4] === key.toLowerCase());
    if (typed) dialog.close(typed);
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
