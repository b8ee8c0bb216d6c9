// The Play view: a game against the engine.

import { bestSteps, randomSeed } from "../../game/engine.js";
import { GameBoard, loadTree, newGame } from "../../game/game-board.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { gameSummary, winner } from "../../game/turns.js";
import { OpenDocument, newStored } from "../../library/document.js";
import { bind, button, find } from "../../shared/dom.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";
import { keep, recall } from "../../shell/store.js";

/** @import { Tree, TreeNode } from "../../game/tree.js" */
/** @import { Library } from "../../library/library.js" */
/** @import { Color, Game, RuleWord, Step } from "../../shell/types.js" */

/** @typedef {{color: Color, strength: string, seed: number}} Match */

/** @type {Record<string, number>} The seconds that the engine may take for a turn. */
const THOUGHT = { beginner: 0.5, casual: 0.5, club: 1, expert: 2, full: 5 };
const HINT_SECONDS = 2;

/** The milliseconds between the engine's plies. */
const PACE = 350;

/** @returns {{rules: string, match: Match}} The settings with which the last game was started. */
const settings = () =>
  recall("match") ?? { rules: "italian", match: { color: "white", strength: "club", seed: randomSeed() } };

/** Its documents have no original, and their changes are `{game, match}`. */
export class PlayView {
  /**
   * @param {HTMLElement} view
   * @param {RuleWord[]} words
   * @param {Tree} blank
   * @param {Library} library
   * @param {(game: Game, tags: Record<string, string>) => unknown} analyse
   */
  constructor(view, words, blank, library, analyse) {
    this.library = library;
    /** @type {OpenDocument | null} */
    this.document = null;
    this.match = settings().match;
    this.isShown = false;
    /** @type {TreeNode | null} Where the engine has been asked for its turn, until all of it has been shown. */
    this.asked = null;
    /** The engine waits to be asked: its search has failed, or another tab is playing this game. */
    this.isWaiting = false;
    /** @type {{from: TreeNode, steps: Step[]} | null} */
    this.hinted = null;
    this.engine = new Search("The engine is thinking");
    this.hinter = new Search("Looking for a hint");
    this.prompter = button("Let the engine move", () => this.enter(), { class: "primary", hidden: "" });
    this.words = find(view, ".words", HTMLElement);
    this.words.after(this.engine.element, this.hinter.element, this.prompter);
    this.heading = find(view, "#match", HTMLElement);
    this.title = find(view, ".name", HTMLElement);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words);
    this.color = find(view, "#color", HTMLSelectElement);
    this.strength = find(view, "#strength", HTMLSelectElement);
    /** @type {GameBoard} */
    this.game = new GameBoard(view, blank, {
      objection: (node) => this.objection(node),
      changed: () => this.changed(),
      leaving: () => this.hinter.cancel(),
    });
    bind(view, {
      begin: () => this.begin(),
      hint: () => this.hint(),
      back: () => this.takeBack(),
      analyse: () => analyse(this.game.tree.gameTo(this.game.tree.end()), this.players()),
    });
  }

  enter() {
    [this.isShown, this.isWaiting] = [true, false];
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

  blank() {
    return new OpenDocument(newStored("match", `${gameName(settings().rules)} against the engine`));
  }

  /**
   * @param {OpenDocument} next
   * @param {boolean} isUpdate
   */
  async prepare(next, isUpdate) {
    const { rules, match, game = newGame(rules) } = next.stored.changes ?? settings();
    const tree = await loadTree(game);
    return () => {
      this.halt();
      [this.match, this.isWaiting] = [match, isUpdate];
      [this.picker.value, this.color.value, this.strength.value] = [game.rules, match.color, match.strength];
      this.game.board.flip(match.color === "black");
      this.game.use(tree);
    };
  }

  players() {
    const names = ["You", `Engine, ${this.match.strength}`];
    const [White, Black] = this.match.color === "white" ? names : names.reverse();
    return { White, Black };
  }

  halt() {
    this.asked = null;
    this.engine.cancel();
    this.hinter.cancel();
  }

  /** @param {TreeNode} node */
  objection({ children, position }) {
    if (this.asked || (!children.length && position.chooser !== this.match.color))
      return "it is the engine's turn";
    return children.length ? "this is an earlier position: go to the end, or take plies back" : null;
  }

  async begin() {
    const [rules, side] = [this.picker.value, this.color.value];
    const color = side === "black" || (side === "random" && randomSeed() % 2) ? "black" : "white";
    // Rule words that are refused must not become the settings.
    await loadTree(newGame(rules));
    keep("match", { rules, match: { color, strength: this.strength.value, seed: randomSeed() } });
    await this.library.close("match");
    this.game.reveal();
  }

  changed() {
    const [{ tree }, { match, document }] = [this.game, this];
    const last = tree.end();
    const isDue = last.position.result === "*" && last.position.chooser !== match.color;
    this.isWaiting &&= isDue;
    const changes = last.parent || document?.stored.changes ? { game: tree.gameTo(last), match } : null;
    document?.save({ changes, bookmark: null, summary: gameSummary(tree) });
    this.hinter.cancel();
    this.heading.textContent = `${gameName(tree.game.rules)}: you are ${capitalised(match.color)}, against ${match.strength} strength`;
    this.words.textContent = this.status(isDue);
    this.prompter.hidden = !isDue || !this.isWaiting;
    this.showHint();
    if (this.isShown && isDue && !this.asked && !this.isWaiting) this.reply(last);
  }

  /**
   * It tells nothing of the engine's turn that the board has not shown yet.
   * @param {boolean} isDue The engine has yet to choose its turn.
   */
  status(isDue) {
    const { position } = this.game.tree.end();
    if (isDue || this.asked) return "It is the engine's turn.";
    if (position.result === "*") return "It is your turn.";
    if (!winner(position)) return "The game is drawn.";
    return winner(position) === this.match.color ? "You have won." : "The engine has won.";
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
    if (this.asked !== node) return;
    this.isWaiting = !steps?.length;
    tree.extend(node, steps ?? []);
    // It stops if the user steps elsewhere.
    for (let shown = node; shown.children.length && tree.current === shown && this.asked === node;) {
      this.game.go((shown = shown.children[0]));
      if (shown.children.length) await new Promise((resume) => setTimeout(resume, PACE));
    }
    if (this.asked !== node) return;
    this.asked = null;
    this.game.go(tree.current);
  }

  async hint() {
    const { tree } = this.game;
    const from = tree.end();
    if (from.position.result !== "*" || this.objection(from)) return;
    this.game.go(from);
    const steps = await bestSteps(this.hinter, tree.gameTo(from), { seconds: HINT_SECONDS });
    if (steps) this.hinted = { from, steps };
    this.showHint();
  }

  /** Shows what is left of the hint, for as long as the user follows it. */
  showHint() {
    const [{ tree, board }, { from, steps = [] }] = [this.game, this.hinted ?? {}];
    const nodes = [tree.root, ...tree.path()];
    if (!from || !nodes.includes(from) || tree.current.children.length) return;
    const played = nodes.slice(nodes.indexOf(from) + 1);
    const rest = played.every(({ uci }, place) => uci === steps[place]?.uci)
      ? steps.slice(played.length)
      : [];
    if (!rest.length) return;
    board.draw([{ plies: rest.map(({ uci }) => uci), kind: "advice" }]);
    this.words.textContent = `Hint: ${rest.map(({ text }) => text).join(" ")}`;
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
