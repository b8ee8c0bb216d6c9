// Taking work out of the page: PGN, pictures, links and downloads.

import { ask } from "./api.js";
import { html } from "../shared/dom.js";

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
 * A link that opens a view with these fields.
 * @param {string} view
 * @param {Record<string, string | number | null>} fields
 */
export function linkTo(view, fields) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return new URL(`#${view}?${new URLSearchParams(given)}`, location.href).href;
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
