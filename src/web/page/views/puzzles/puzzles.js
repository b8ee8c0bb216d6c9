// The Puzzles view: find the mate. The rules judge the answer, so any mate counts.

import { noteOutcome, outcomeOf, solvedCount } from "./outcomes.js";
import { Supply } from "./supply.js";
import { bestSteps } from "../../game/engine.js";
import { GameBoard, loadTree } from "../../game/game-board.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { winName, winner } from "../../game/turns.js";
import { bind, find } from "../../shared/dom.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";
import { keep, recall } from "../../shell/store.js";

/** @import { Tree, TreeNode } from "../../game/tree.js" */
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
    /** @type {Puzzle | null} The one on the board. */
    this.puzzle = null;
    /** Whether the engine plays the user's turns too, to show the solution. */
    this.isRevealing = false;
    this.supply = new Supply(recall("puzzle")?.waiting ?? []);
    this.hinter = new Search("Looking for a hint");
    this.engine = new Search("The engine is thinking");
    this.task = find(view, "#task", HTMLElement);
    this.about = find(view, "#about-puzzle", HTMLElement);
    this.words = find(view, ".words", HTMLElement);
    this.words.after(this.supply.search.element, this.hinter.element, this.engine.element);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words, { chosen: () => this.next() });
    this.grade = find(view, "#grade", HTMLSelectElement);
    this.grade.value = recall("grade") ?? "";
    this.grade.addEventListener("change", () => this.next());
    /** @type {GameBoard} */
    this.game = new GameBoard(view, blank, {
      objection: (node) => this.objection(node),
      changed: () => this.changed(),
      leaving: () => this.hinter.cancel(),
    });
    bind(view, {
      next: () => this.next(),
      again: () => this.again(),
      hint: () => this.hint(),
      solution: () => this.reveal(),
      analyse: () => analyse(this.game.tree.gameTo(this.game.tree.root)),
    });
    addEventListener("storage", () => this.describe());
  }

  async enter() {
    const kept = recall("puzzle");
    if (this.puzzle) this.game.go(this.game.tree.current);
    else if (kept) await this.pose(kept.puzzle, kept.plies);
    else await this.next();
  }

  leave() {
    for (const search of [this.supply.search, this.hinter, this.engine]) search.cancel();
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
    return (this.puzzle?.turns ?? 0) - ended.length;
  }

  /**
   * @param {TreeNode} node
   * @returns {string | null}
   */
  objection(node) {
    if (!this.puzzle) return "there is no puzzle yet";
    if (!node.parent) return null;
    if (this.turnsLeft(node) < 1) return "your turn is over: go back, or try again";
    return node.position.chooser === this.game.tree.root.position.chooser ? null : "it is the engine's turn";
  }

  async next() {
    keep("grade", this.grade.value);
    const puzzle = await this.supply.next(this.picker.value, this.grade.value);
    if (puzzle) await this.pose(puzzle);
  }

  /**
   * Poses the puzzles of the user's own game, even if he has met them.
   * @param {Game} game
   */
  async poseFrom(game) {
    const [puzzle] = await this.supply.find(game.rules, game);
    this.grade.value = "";
    if (puzzle) await this.pose(puzzle);
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string[]} plies What the user has played so far.
   */
  async pose(puzzle, plies = []) {
    const { game } = puzzle;
    const tree = await loadTree({ ...game, plies: [...game.plies, ...plies] }, game.plies.length);
    noteOutcome(puzzle, "posed");
    [this.puzzle, this.isRevealing, this.picker.value] = [puzzle, false, game.rules];
    this.game.board.flip(tree.root.position.chooser === "black");
    this.game.use(tree);
    this.game.reveal();
  }

  /** Says what is asked, and how many puzzles all tabs have solved. */
  describe() {
    const [{ puzzle }, { position }] = [this, this.game.tree.root];
    if (!puzzle) return;
    const [{ chooser, series }, { game, turns, grade, isUnique }, win] = [
      position,
      puzzle,
      winName(position),
    ];
    const plies = turns > 1 ? `within ${turns} plies` : "at once";
    const span = series ? `${turns > 1 ? "by" : "in"} series ${series + turns - 1}` : plies;
    const kind = `${gameName(game.rules)}, ${grade}${isUnique ? `, with only one ${win}` : ""}`;
    this.task.textContent = `${capitalised(chooser)} to ${win} ${span}`;
    this.about.textContent = `${kind}. You have solved ${solvedCount()}.`;
  }

  changed() {
    const [{ tree, position }, { puzzle }] = [this.game, this];
    this.hinter.cancel();
    this.engine.cancel();
    if (!puzzle) return;
    const [{ chooser }, win] = [tree.root.position, winName(position)];
    const [isWon, isOver] = [
      winner(position) === chooser,
      position.result !== "*" || this.turnsLeft(tree.current) < 1,
    ];
    const line = tree.path();
    if (isWon) noteOutcome(puzzle, "solved");
    keep("puzzle", { puzzle, plies: line.map(({ uci }) => uci), waiting: this.supply.waiting });
    this.describe();
    if (isWon && this.isRevealing) this.say(`A solution is ${line.map(({ text }) => text).join(" ")}`);
    else if (isWon && outcomeOf(puzzle) === "solved") this.say(`Solved: that is a ${win}.`, "good");
    else if (isWon) this.say(`That is a ${win}, but this puzzle no longer counts.`);
    else if (isOver) this.say(`That is no ${win}. Try again.`, "bad");
    else this.say(this.isRevealing ? "This is a solution." : `Any ${win} counts.`);
    if (isOver) this.isRevealing = false;
    const isEngines = position.chooser !== chooser || (this.isRevealing && line.length > 0);
    if (!isOver && isEngines && !tree.current.children.length) this.playOn();
  }

  /** @param {string} words */
  say(words, tone = "") {
    [this.words.textContent, this.words.className] = [words, `words ${tone}`];
  }

  /** In losing chess and the Fibonacci games a win may have to outlast a turn of the opponent's. */
  async playOn() {
    const [{ tree }, node] = [this.game, this.game.tree.current];
    const seconds = node.position.chooser === tree.root.position.chooser ? HINT_SECONDS : DEFENCE_SECONDS;
    const steps = await bestSteps(this.engine, tree.gameTo(node), { seconds });
    if (steps && this.game.tree.current === node) this.game.go(tree.extend(node, steps));
  }

  again(isRevealing = false) {
    const { tree } = this.game;
    this.isRevealing = isRevealing;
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

  /** Plays the stored first turn. The engine then plays both sides to the end. */
  async reveal() {
    const { puzzle, game } = this;
    if (!puzzle) return;
    noteOutcome(puzzle, "spent");
    this.again(true);
    const { uci } = puzzle.solution;
    const rest = await game.enter(uci.join(" "));
    if (!rest && puzzle.turns === 1) game.board.draw([{ plies: uci, kind: "advice" }]);
  }
}
