// What became of each puzzle that the user has met. Each has its own entry, so that tabs add to one count.

import { keep, keptUnder, recall } from "../../shell/store.js";

/** @import { Puzzle } from "../../shell/types.js" */

/** @typedef {"posed" | "solved" | "spent"} Outcome A puzzle is spent once its solution has been shown. */

const OUTCOME = "outcome:";

/** The count from before the puzzles were noted one by one. */
const EARLIER = "solved-earlier";

/**
 * It is the same for a position that another game reaches.
 * @param {Puzzle} puzzle
 */
export const puzzleKey = ({ game: { rules, fen, series, plies } }) =>
  [rules, fen?.split(" ").slice(0, series ? 4 : 6), series, plies].flat().join(" ");

/**
 * @param {Puzzle} puzzle
 * @returns {Outcome | null}
 */
export const outcomeOf = (puzzle) => recall(OUTCOME + puzzleKey(puzzle), "shared");

/**
 * A puzzle that is solved or spent stays so.
 * @param {Puzzle} puzzle
 * @param {Outcome} outcome
 */
export function noteOutcome(puzzle, outcome) {
  if ((outcomeOf(puzzle) ?? "posed") === "posed") keep(OUTCOME + puzzleKey(puzzle), outcome, "shared");
}

/** @param {number} count */
export const noteEarlierCount = (count) =>
  keep(EARLIER, Math.max(count, recall(EARLIER, "shared")), "shared");

export const solvedCount = () =>
  Number(recall(EARLIER, "shared")) + keptUnder(OUTCOME).filter(([, it]) => it === "solved").length;
