// Finding puzzles that the user has not met.

import { outcomeOf, puzzleKey } from "./outcomes.js";
import { randomSeed } from "../../game/engine.js";
import { Search } from "../../shell/search.js";

/** @import { Game, Puzzle } from "../../shell/types.js" */

/** So many games are tried for one puzzle, and so many puzzles that were not wanted are kept for later. */
const MOST_GAMES = 200;
const MOST_WAITING = 50;

export class Supply {
  /** @param {Puzzle[]} waiting */
  constructor(waiting) {
    this.waiting = waiting;
    this.search = new Search("Making a puzzle");
  }

  /**
   * The puzzles of a game, which are then the next to be given. There are none if the search does not finish.
   * @param {string} rules
   * @param {Game | null} game With none, the engine plays one at this strength.
   */
  async find(rules, game, strength = "casual") {
    /** @type {Puzzle[]} */
    const found = [];
    const request = { rules, seed: randomSeed(), game, strength };
    const end = await this.search.run("puzzles", request, ({ puzzles }) => found.push(...puzzles));
    const all = new Map([...found, ...this.waiting].map((puzzle) => [puzzleKey(puzzle), puzzle]));
    this.waiting = [...all.values()].filter((puzzle) => !outcomeOf(puzzle)).slice(0, MOST_WAITING);
    return end === "done" ? found : [];
  }

  /**
   * A new puzzle, unless the search for one is stopped or fails.
   * @param {string} rules
   * @param {string} grade It is empty if any will do.
   */
  async next(rules, grade) {
    /** @param {Puzzle} puzzle */
    const isWanted = (puzzle) => (!grade || puzzle.grade === grade) && !outcomeOf(puzzle);
    this.search.cancel();
    let puzzle = this.waiting.find((it) => it.game.rules === rules && isWanted(it));
    for (let games = 0; !puzzle && games < MOST_GAMES; games += 1) {
      // A beginner's games are quick, and have the most mates to choose from.
      const found = await this.find(rules, null, grade ? "beginner" : "casual");
      if (!found.length) return undefined;
      puzzle = found.find(isWanted);
    }
    if (!puzzle)
      this.search.rest(`${MOST_GAMES} games held no new ${grade} puzzle. Choose another difficulty.`);
    return puzzle;
  }
}
