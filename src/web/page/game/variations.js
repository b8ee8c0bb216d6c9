// Reading the variations of a score, which the program's reader passes over. Only the brackets are found here, and
// the server reads what is between them.

import { ask } from "../shell/api.js";

/** @import { Tree, TreeNode } from "./tree.js" */
/** @import { Played } from "../shell/types.js" */

/**
 * The text of each of a file's games, where they can be told apart and have variations.
 * @param {string} bytes In Base64.
 * @param {number} count
 */
export function scoresWithVariations(bytes, count) {
  const text = new TextDecoder().decode(Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)));
  const games = text.split(/^(?=\[Event )/m).filter((game) => game.trim());
  const scores = games.map((game) => game.replace(/\{[^}]*\}|^\s*\[\w+ ".*|\$\d+/gm, " "));
  return scores.map((score) => (scores.length === count && /\([^()]*[a-h][1-8]/.test(score) ? score : ""));
}

/**
 * Adds a score's variations to the tree of its main line, and says how many pieces of it could not be read.
 * A variation stands for the ply before it, or else for that ply's whole turn.
 * @param {Tree} tree
 * @param {string} score
 */
export async function addVariations(tree, score) {
  /** @type {TreeNode[][]} For each line that is open, the nodes from which it may go on. */
  const lines = [[tree.root]];
  let unread = 0;
  for (const piece of score.split(/([()])/)) {
    const from = lines[lines.length - 1];
    if (piece === "(") {
      const turn = from.length
        ? tree.path(from[0]).findLast(({ parent }) => !parent?.position.played)
        : undefined;
      lines.push([from.at(0)?.parent, turn?.parent, from.at(0)].flatMap((node) => node ?? []));
    } else if (piece === ")") {
      lines.length = Math.max(lines.length - 1, 1);
    } else if (/[a-h][1-8]|O-O|--/.test(piece)) {
      lines[lines.length - 1] = await follow(tree, from, piece);
      unread += Number(!lines[lines.length - 1].length);
    }
  }
  return unread;
}

/**
 * Plays a text from the first of some nodes at which it is legal, and gives the node that it leads to, if any.
 * @param {Tree} tree
 * @param {TreeNode[]} nodes
 * @param {string} text
 */
async function follow(tree, nodes, text) {
  for (const node of new Set(nodes)) {
    /** @type {Played | null} */
    const played = await ask("play", { game: tree.gameTo(node), text: text.replace(/\d+\.+/g, " ") }).catch(
      () => null,
    );
    if (played && !played.refusal) return [tree.extend(node, played.steps)];
  }
  return [];
}
