// Taking work out of the page: PGN, pictures, links and downloads.

import { ask } from "./api.js";
import { html } from "../shared/dom.js";
import { bareText, turnNumber } from "../game/turns.js";

/** @import { Tree, TreeNode } from "../game/tree.js" */
/** @import { Game } from "./types.js" */

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} fen
 * @param {string[]} arrows
 */
export async function downloadDiagram(fen, arrows) {
  download("diagram.svg", (await ask("draw", { fen, arrows })).svg);
}

/**
 * A line with its variations in brackets. The numbers count series, or in the Fibonacci games moves.
 * @param {TreeNode | undefined} node
 * @returns {string[]}
 */
function pgnWords(node) {
  const words = [];
  for (let needsNumber = true; node?.parent; node = node.children.at(0)) {
    const { position, children } = node.parent;
    const opens = position.series ? position.played === 0 : position.mover === "white";
    const number = opens ? `${turnNumber(position)}. ` : needsNumber ? `${turnNumber(position)}... ` : "";
    const others = children[0] === node ? children.slice(1) : [];
    words.push(number + bareText(node.text).replace(/=$/, "") + (node.sign ?? ""));
    words.push(...others.map((other) => `(${pgnWords(other).join(" ")})`));
    needsNumber = others.length > 0;
  }
  return words;
}

/**
 * @param {Tree} tree
 * @param {string} name
 */
export function writePgn(tree, name) {
  const [{ rules, fen, series }, { result }] = [tree.game, tree.end(tree.root).position];
  const tags = {
    Event: name || "?",
    Result: result,
    Rules: rules,
    SetUp: fen && "1",
    FEN: fen,
    Series: series,
  };
  const quoted = (/** @type {unknown} */ value) =>
    String(value).replace(/[\\"]/g, "\\$&").replace(/\s/g, " ");
  const head = Object.entries(tags).flatMap(([tag, value]) =>
    value ? [`[${tag} "${quoted(value)}"]\n`] : [],
  );
  const score = [...pgnWords(tree.root.children.at(0)), result].join(" ");
  return `${head.join("")}\n${score.replace(/(.{1,79})(?: |$)/g, "$1\n")}`;
}

/**
 * A link that opens a view with these fields.
 * @param {string} view
 * @param {Record<string, string | number | null>} fields
 */
export function linkTo(view, fields) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `${location.origin}/#${view}?${new URLSearchParams(given)}`;
}

/** @param {Game} game */
export const linkToGame = (game) => linkTo("analyse", { ...game, plies: game.plies.join(" ") });

/**
 * @param {URLSearchParams} link
 * @returns {Game}
 */
export function gameOfLink(link) {
  const [rules, plies] = [link.get("rules") ?? "italian", link.get("plies")?.split(" ") ?? []];
  return { rules, fen: link.get("fen"), series: Number(link.get("series")) || null, plies };
}
