// Telling whether a pasted text goes on with the game on the board, as an opponent's reply does.

import { Tree } from "../../game/tree.js";
import { turnNumber } from "../../game/turns.js";
import { ask } from "../../shell/api.js";

/** @import { Opened, Played } from "../../shell/types.js" */

/**
 * The node after which a text of plies belongs, if it is a reply. One that opens with the number of a turn that is due
 * is a reply even if it has a misprint.
 * @param {Tree} tree
 * @param {string} text
 */
export async function replyPlace(tree, text) {
  const [last, number] = [tree.end(), Number(/^\s*(\d+)\s*[.)]/.exec(text)?.[1])];
  if (number === 1 || text.includes("[")) return undefined;
  const numbered = [tree.root, ...tree.path(last)].filter(({ position }) => turnNumber(position) === number);
  const places = number
    ? numbered.filter((node, place) => place === 0 || node === last)
    : [last, tree.current];
  for (const node of places) {
    /** @type {Played | null} */
    const played = await ask("play", { game: tree.gameTo(node), text }).catch(() => null);
    if (played?.steps.length && !played.refusal) return node;
  }
  return places.find((node) => number && node === last);
}

/**
 * The tree of a whole score, if that is the game on the board with more plies.
 * @param {Tree} tree
 * @param {string} bytes
 */
export async function longerGame(tree, bytes) {
  const own = tree.gameTo(tree.end(tree.root));
  /** @type {Opened | null} */
  const opened = await ask("open", { bytes, rules: own.rules }).catch(() => null);
  if (!own.plies.length || opened?.games.length !== 1 || opened.games[0].illegal || opened.faults.length)
    return undefined;
  const other = Tree.restore(await ask("show", opened.games[0].record));
  const { rules, fen, plies } = other.gameTo(other.end(other.root));
  const isOtherPlayer = ["White", "Black"].some(
    (tag) => tree.tags[tag] && other.tags[tag] && tree.tags[tag] !== other.tags[tag],
  );
  const goesOn = plies.length > own.plies.length && own.plies.every((ply, place) => ply === plies[place]);
  return goesOn && rules === own.rules && fen === own.fen && !isOtherPlayer ? other : undefined;
}
