// Asking the engine for one turn.

import { ask } from "../shell/api.js";

/** @import { Search } from "../shell/search.js" */
/** @import { Advice, Game, Line, Step } from "../shell/types.js" */

/** The milliseconds before each try. A busy server refuses a search, and soon has room again. */
const PAUSES = [0, 1000, 3000];

export const randomSeed = () => Math.floor(Math.random() * 2 ** 32);

/**
 * The best turn when the search ends or is stopped. There is none if it is cancelled or fails.
 * @param {Search} search
 * @param {Game} game
 * @param {{seconds: number, strength?: string, seed?: number}} how
 * @returns {Promise<Step[] | undefined>}
 */
export async function bestSteps(search, game, how) {
  /** @type {Line[]} */
  const lines = [];
  const note = (/** @type {{advice: Advice}} */ { advice }) => lines.push(advice.candidates[0]);
  let end = "failed";
  for (const pause of PAUSES)
    if (end === "failed") end = await search.run("advice", { game, top: 1, ...how }, note, pause);
  const line = end === "replaced" || end === "failed" ? undefined : lines.at(-1);
  return (
    line &&
    ask("play", { game, text: line.uci.join(" ") }).then(
      ({ steps }) => steps,
      (why) => search.fail(why),
    )
  );
}
