// The Puzzles view: find the mate. The rules judge the answer, so any mate counts.

import { bind, find } from "../../shared/dom.js";
import { bestSteps, randomSeed } from "../../game/engine.js";
import { GameBoard, loadTree } from "../../game/game-board.js";
import { capitalised } from "../../shared/notices.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { Search } from "../../shell/search.js";
import { keep, recall } from "../../shell/store.js";
import { Tree } from "../../game/tree.js";
import { winName, winner } from "../../game/turns.js";

/** @import { TreeNode } from "../../game/tree.js" */
/** @import { Advice, Game, Puzzle, RuleWord } from "../../shell/types.js" */

const HINT_SECONDS = 5;
const DEFENCE_SECONDS = 1;

export class PuzzlesView {
  /**
   * @param {HTMLElement} view
   * @param {RuleWord[]} words
   * @param {Tree} blank
   * @param {(game: Game) => unknown} analyse
   */
  constructor(view, words, blank, analyse) {
    const kept = recall("puzzles");
    /**
     * The first puzzle is the one on the board. It counts once it is solved, unless its solution was shown.
     * @type {{puzzles: Puzzle[], solved: number, counts: boolean}}
     */
    this.progress = kept?.progress ?? { puzzles: [], solved: 0, counts: false };
    this.maker = new Search("Making a puzzle");
    this.hinter = new Search("Looking for a hint");
    this.defender = new Search("The engine is defending");
    this.task = find(view, "#task", HTMLElement);
    this.about = find(view, "#about-puzzle", HTMLElement);
    this.words = find(view, ".words", HTMLElement);
    this.words.after(this.maker.element, this.hinter.element, this.defender.element);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words, { chosen: () => this.make() });
    /** @type {GameBoard} */
    this.game = new GameBoard(view, kept ? Tree.restore(kept.tree) : blank, {
      objection: (node) => this.objection(node),
      changed: () => this.changed(),
      leaving: () => this.hinter.cancel(),
    });
    this.picker.value = this.game.tree.game.rules;
    this.game.board.flip(this.game.tree.root.position.chooser === "black");
    bind(view, {
      next: () =>
        this.progress.puzzles.length > 1 ? this.pose(this.progress.puzzles.slice(1)) : this.make(),
      again: () => this.again(),
      hint: () => this.hint(),
      solution: () => this.reveal(),
      analyse: () => analyse(this.game.tree.gameTo(this.game.tree.root)),
    });
  }

  enter() {
    this.game.go(this.game.tree.current);
    if (!this.progress.puzzles.length) this.make();
  }

  leave() {
    for (const search of [this.maker, this.hinter, this.defender]) search.cancel();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    return this.game.key(event);
  }

  /**
   * The turns that are left for the win, counting the one in progress.
   * @param {TreeNode} node
   */
  turnsLeft(node) {
    const ended = this.game.tree.path(node).filter(({ position }) => position.played === 0);
    return (this.progress.puzzles.at(0)?.turns ?? 0) - ended.length;
  }

  /**
   * @param {TreeNode} node
   * @returns {string | null}
   */
  objection(node) {
    if (!this.progress.puzzles.length) return "there is no puzzle yet";
    if (!node.parent) return null;
    if (this.turnsLeft(node) < 1) return "your turn is over: go back, or try again";
    return node.position.chooser === this.game.tree.root.position.chooser ? null : "it is the engine's turn";
  }

  /**
   * Takes the puzzles of a game, or with none, of one that the engine plays.
   * @param {Game} [game]
   */
  async make(game) {
    await this.maker.run("puzzles", { rules: this.picker.value, seed: randomSeed(), game }, ({ puzzles }) =>
      this.pose(puzzles),
    );
  }

  /** @param {Puzzle[]} puzzles */
  async pose(puzzles) {
    const { game } = puzzles[0];
    const tree = await loadTree(game, game.plies.length);
    Object.assign(this.progress, { puzzles, counts: true });
    this.picker.value = game.rules;
    this.game.board.flip(tree.root.position.chooser === "black");
    this.game.use(tree);
  }

  changed() {
    const [{ tree, position }, { progress }] = [this.game, this];
    const [puzzle, { chooser, series }] = [progress.puzzles.at(0), tree.root.position];
    this.hinter.cancel();
    this.defender.cancel();
    if (!puzzle) return;
    const [isSolved, win] = [winner(position) === chooser, winName(position)];
    const isOver = position.result !== "*" || this.turnsLeft(tree.current) < 1;
    if (isSolved && progress.counts) Object.assign(progress, { solved: progress.solved + 1, counts: false });
    keep("puzzles", { tree, progress });
    const span = series
      ? `${puzzle.turns > 1 ? "by" : "in"} series ${series + puzzle.turns - 1}`
      : puzzle.turns > 1
        ? `within ${puzzle.turns} plies`
        : "at once";
    const kind = `${gameName(tree.game.rules)}, ${puzzle.grade}${puzzle.isUnique ? `, with only one ${win}` : ""}`;
    this.task.textContent = `${capitalised(chooser)} to ${win} ${span}`;
    this.about.textContent = `${kind}. You have solved ${progress.solved}.`;
    if (isSolved) this.say(`Solved: that is a ${win}.`, "good");
    else if (isOver) this.say(`That is no ${win}. Try again.`, "bad");
    else this.say(`Any ${win} counts.`);
    if (!isOver && position.chooser !== chooser && !tree.current.children.length) this.defend();
  }

  /** @param {string} words */
  say(words, tone = "") {
    [this.words.textContent, this.words.className] = [words, `words ${tone}`];
  }

  /** In losing chess and the Fibonacci games a win may have to outlast a turn of the opponent's. */
  async defend() {
    const [{ tree }, node] = [this.game, this.game.tree.current];
    const steps = await bestSteps(this.defender, tree.gameTo(node), { seconds: DEFENCE_SECONDS });
    if (steps && this.game.tree.current === node) this.game.go(tree.extend(node, steps));
  }

  again() {
    const { tree } = this.game;
    tree.remove(tree.root);
    this.game.use(tree);
  }

  /** Shows the next ply of some mate from the position on the board, which need not be on the stored line. */
  async hint() {
    const { tree, board, position } = this.game;
    if (position.result !== "*" || this.objection(tree.current)) return;
    const [left, win] = [this.turnsLeft(tree.current), winName(position)];
    /** @param {{advice: Advice}} event */
    const hear = ({ advice: { mate, candidates } }) => {
      const { outlook, depth, ...line } = candidates[0];
      if (outlook === "wins" && Number(depth) <= left) {
        board.draw([{ plies: line.uci.slice(0, 1), kind: "advice" }]);
        this.say(`Hint: ${line.text.split(" ")[0]}`);
      } else if (left === 1 && mate === "none") {
        this.say(`There is no ${win} from here: go back.`, "bad");
      } else {
        return;
      }
      this.hinter.cancel();
    };
    const end = await this.hinter.run("advice", { game: tree.gameTo(), seconds: HINT_SECONDS, top: 1 }, hear);
    if (end === "done") this.say(`No ${win} was found from here.`);
  }

  async reveal() {
    const puzzle = this.progress.puzzles.at(0);
    if (!puzzle) return;
    this.progress.counts = false;
    this.again();
    if (!(await this.game.enter(puzzle.solution.uci.join(" ")))) return;
    this.game.board.draw([{ plies: puzzle.solution.uci, kind: "advice" }]);
    this.say(`${puzzle.turns > 1 ? "A solution starts" : "A solution is"} ${puzzle.solution.text}`);
  }
}
