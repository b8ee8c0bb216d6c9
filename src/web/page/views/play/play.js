// The Play view: a game against the engine.

import { bind, find } from "../../shared/dom.js";
import { bestSteps, bestTurn, randomSeed } from "../../game/engine.js";
import { GameBoard, loadTree, newGame } from "../../game/game-board.js";
import { capitalised } from "../../shared/notices.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { Search } from "../../shell/search.js";
import { keep, recall } from "../../shell/store.js";
import { Tree } from "../../game/tree.js";
import { opponent, winner } from "../../game/turns.js";

/** @import { TreeNode } from "../../game/tree.js" */
/** @import { Color, Game, RuleWord } from "../../shell/types.js" */

/** @type {Record<string, number>} The seconds that the engine may take for a turn. */
const THOUGHT = { beginner: 0.5, casual: 0.5, club: 1, expert: 2, full: 5 };
const HINT_SECONDS = 2;

/** The milliseconds between the engine's plies. */
const PACE = 350;

export class PlayView {
  /**
   * @param {HTMLElement} view
   * @param {RuleWord[]} words
   * @param {Tree} blank
   * @param {(game: Game) => unknown} analyse
   */
  constructor(view, words, blank, analyse) {
    const kept = recall("play");
    /** @type {{color: Color, strength: string, seed: number}} */
    this.match = kept?.match ?? { color: "white", strength: "club", seed: randomSeed() };
    this.isShown = false;
    /** @type {TreeNode | null} Where the engine has been asked for its turn. */
    this.asked = null;
    this.engine = new Search("The engine is thinking");
    this.hinter = new Search("Looking for a hint");
    this.words = find(view, ".words", HTMLElement);
    this.words.after(this.engine.element, this.hinter.element);
    this.heading = find(view, "#match", HTMLElement);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words);
    this.color = find(view, "#color", HTMLSelectElement);
    this.strength = find(view, "#strength", HTMLSelectElement);
    /** @type {GameBoard} */
    this.game = new GameBoard(view, kept ? Tree.restore(kept.tree) : blank, {
      objection: (node) => this.objection(node),
      changed: () => this.changed(),
      leaving: () => this.hinter.cancel(),
    });
    [this.picker.value, this.color.value, this.strength.value] = [
      this.game.tree.game.rules,
      this.match.color,
      this.match.strength,
    ];
    this.game.board.flip(this.match.color === "black");
    bind(view, {
      begin: () => this.begin(),
      hint: () => this.hint(),
      back: () => this.takeBack(),
      analyse: () => analyse(this.game.tree.gameTo(this.game.tree.end())),
    });
  }

  enter() {
    this.isShown = true;
    this.halt();
    this.game.go(this.game.tree.current);
  }

  leave() {
    this.isShown = false;
    this.halt();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    return this.game.key(event);
  }

  halt() {
    this.asked = null;
    this.engine.cancel();
    this.hinter.cancel();
  }

  /** @param {TreeNode} node */
  objection({ children, position }) {
    if (children.length) return "this is an earlier position: go to the end, or take plies back";
    return position.chooser === this.match.color ? null : "it is the engine's turn";
  }

  async begin() {
    const tree = await loadTree(newGame(this.picker.value));
    const color =
      this.color.value === "black" || (this.color.value === "random" && randomSeed() % 2) ? "black" : "white";
    this.halt();
    this.match = { color, strength: this.strength.value, seed: randomSeed() };
    this.game.board.flip(color === "black");
    this.game.use(tree);
  }

  changed() {
    const [{ tree }, { color, strength }] = [this.game, this.match];
    const [last, won] = [tree.end(), winner(tree.end().position)];
    const [isOver, isYours] = [last.position.result !== "*", last.position.chooser === color];
    keep("play", { tree, match: this.match });
    this.hinter.cancel();
    this.heading.textContent = `${gameName(tree.game.rules)}: you are ${capitalised(color)}, against ${strength} strength`;
    const ending =
      won === color
        ? "You have won."
        : won === opponent(color)
          ? "The engine has won."
          : "The game is drawn.";
    this.words.textContent = isOver ? ending : isYours ? "It is your turn." : "It is the engine's turn.";
    if (this.isShown && !isOver && !isYours && !this.asked) this.reply(last);
  }

  /**
   * Plays the engine's turn. It is all in the tree at once, and the board then steps through it.
   * @param {TreeNode} node
   */
  async reply(node) {
    const [{ tree }, { strength, seed }] = [this.game, this.match];
    this.asked = node;
    const steps = await bestSteps(this.engine, tree.gameTo(node), {
      strength,
      seed,
      seconds: THOUGHT[strength],
    });
    if (this.asked !== node || !steps || node.children.length) return;
    let shown = tree.current;
    tree.extend(node, steps);
    for (
      let next = node.children.at(0);
      next && this.asked === node && tree.current === shown;
      next = next.children.at(0)
    ) {
      this.game.go((shown = next));
      if (next.children.length) await new Promise((resume) => setTimeout(resume, PACE));
    }
    if (this.asked !== node) return;
    this.asked = null;
    this.changed();
  }

  async hint() {
    const { tree, board } = this.game;
    const node = tree.end();
    if (node.position.result !== "*") return;
    // If the engine's search was refused, this asks it again.
    if (this.objection(node)) return this.enter();
    this.game.go(node);
    const line = await bestTurn(this.hinter, tree.gameTo(node), { seconds: HINT_SECONDS });
    if (!line) return;
    board.draw([{ plies: line.uci, kind: "advice" }]);
    this.words.textContent = `Hint: ${line.text}`;
  }

  /** Takes back the last ply of an unfinished series, or else the user's last turn with the reply to it. */
  takeBack() {
    const { tree } = this.game;
    const yours = tree.path(tree.end()).filter(({ parent }) => parent?.position.chooser === this.match.color);
    const last = yours.at(-1);
    if (!last) return;
    const isUnfinished = last.position.played > 0 && last.position.result === "*";
    this.halt();
    tree.remove(isUnfinished ? last : yours.findLast(({ parent }) => parent?.position.played === 0));
    this.game.use(tree);
  }
}
