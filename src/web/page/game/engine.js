// Asking the engine for one turn.

import { ask } from "../shell/api.js";

/** @import { Search } from "../shell/search.js" */
/** @import { Advice, Game, Line, Played } from "../shell/types.js" */

export const randomSeed = () => Math.floor(Math.random() * 2 ** 32);

/**
 * The best turn when the search ends or is stopped. There is none if it is cancelled or fails.
 * @param {Search} search
 * @param {Game} game
 * @param {{seconds: number, strength?: string, seed?: number}} how
 */
export async function bestTurn(search, game, how) {
  /** @type {Line[]} */
  const lines = [];
  const note = (/** @type {{advice: Advice}} */ { advice }) => lines.push(advice.candidates[0]);
  const end = await search.run("advice", { game, top: 1, ...how }, note);
  return end === "replaced" || end === "failed" ? undefined : lines.at(-1);
}

/**
 * The same, as steps for a tree.
 * @param {Parameters<typeof bestTurn>} question
 */
export async function bestSteps(...question) {
  const line = await bestTurn(...question);
  /** @type {Played | undefined} */
  const played = line && (await ask("play", { game: question[1], text: line.uci.join(" ") }));
  return played?.steps;
}
