// A board on which a game is played, with its turn, its list of plies, and a field to type them in.

import { ask } from "../shell/api.js";
import { Board } from "../shared/board.js";
import { button, fill, find, html } from "../shared/dom.js";
import { Gestures } from "./gestures.js";
import { SKIP, afterPly, colorOf, longText, readMen } from "../shared/men.js";
import { showMoves } from "./move-list.js";
import { sentence } from "../shell/wording.js";
import { choosePromotion } from "./promotion.js";
import { stepButtons, stepOfKey } from "../shared/steps.js";
import { Tree } from "./tree.js";
import { explainResult, showTurn } from "./turns.js";

/** @import { StepKind } from "../shared/steps.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { Game, Played } from "../shell/types.js" */

/**
 * What a view says of its game.
 * @typedef {object} Keeper
 * @property {(node: TreeNode) => string | null} objection Why the user may not move at a node, if he may not.
 * @property {() => void} changed The tree or its current node has changed.
 * @property {() => void} [leaving] The position is about to change, so what was said of it no longer holds.
 * @property {() => void} [editing] The tree is about to gain a ply.
 */

/** @type {Record<string, [string, string]>} The king's two moves in castling, by where he is put. */
const CASTLINGS = { g: ["g", "O-O"], h: ["g", "O-O"], c: ["c", "O-O-O"], a: ["c", "O-O-O"] };

/** @param {string} rules */
export const newGame = (rules) => ({ rules, fen: null, series: null, plies: [] });

/**
 * The tree of a game, at its end. Its first `hidden` plies only lead to the root.
 * @param {Game} game
 */
export async function loadTree(game, hidden = 0) {
  const before = { ...game, plies: game.plies.slice(0, hidden) };
  /** @type {Played} */
  const { start, steps, refusal } = await ask("play", {
    game: before,
    text: game.plies.slice(hidden).join(" "),
  });
  if (refusal) {
    const [ply = "", { fen }] = [game.plies[hidden + steps.length], steps.at(-1)?.position ?? start];
    throw new Error(refusal.replace(`\`${ply}\``, `\`${longText(readMen(fen), ply)}\``));
  }
  const tree = new Tree(before, start);
  tree.current = tree.extend(tree.root, steps);
  return tree;
}

export class GameBoard {
  /**
   * @param {HTMLElement} view It has a `.table` and a `.moves`.
   * @param {Tree} tree
   * @param {Keeper} keeper
   */
  constructor(view, tree, keeper) {
    this.tree = tree;
    this.keeper = keeper;
    this.board = new Board();
    this.list = find(view, ".moves", HTMLElement);
    this.turn = html("div", { class: "standing", role: "status" });
    this.refusal = html("p", { class: "refusal", role: "alert" });
    this.explanation = html("p", { class: "explanation" });
    this.table = find(view, ".table", HTMLElement);
    this.skip = button("Skip this ply", () => this.enter(SKIP), { class: "primary" });
    /** Plies are sent one request at a time, each from where the last has led. */
    this.queue = Promise.resolve("");
    this.unanswered = 0;
    this.gestures = new Gestures(this.board, {
      press: () => false,
      lift: (square) => this.targets(square),
      switches: (from, to) => this.colorOn(from) === this.colorOn(to) && !this.plies(from, to).length,
      move: (from, to) => to && this.move(from, to),
    });
    const typed = {
      placeholder: "Type plies",
      "aria-label": "Type plies, such as e4 or Nf3 Bc4",
      enterkeyhint: "go",
    };
    this.field = html("input", {
      ...typed,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: "false",
    });
    const form = html(
      "form",
      { class: "steps" },
      this.field,
      this.skip,
      ...stepButtons((kind) => this.step(kind)),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    const remarks = html("div", { class: "remarks" }, this.refusal, this.explanation);
    fill(this.table, this.turn, this.board.element, form, remarks);
    this.show();
  }

  get position() {
    return this.tree.current.position;
  }

  /** @param {Tree} tree */
  use(tree) {
    this.tree = tree;
    this.go(tree.current);
  }

  /** @param {TreeNode} node */
  go(node) {
    this.tree.current = node;
    this.show();
    this.keeper.changed();
  }

  show() {
    const { board, position, tree } = this;
    board.show(readMen(position.fen));
    board.markLast(tree.current.uci || tree.game.plies.at(-1));
    board.mark({
      check: position.check ? [position.check] : [],
      moved: position.moved,
      shielded: position.shielded,
    });
    board.draw([]);
    this.gestures.select(null);
    this.refusal.textContent = "";
    this.skip.hidden = position.legal !== SKIP || this.keeper.objection(tree.current) !== null;
    showTurn(this.turn, position);
    this.explanation.textContent = explainResult(position);
    this.showList();
  }

  showList() {
    showMoves(this.list, this.tree, (node) => this.go(node));
  }

  /** Scrolls the page to the board, on a screen that is too small for all of it. */
  reveal() {
    this.board.element.scrollIntoView({ block: "nearest" });
    this.turn.scrollIntoView({ block: "nearest" });
  }

  /** Whether the user has begun a ply. */
  get isBusy() {
    return Boolean(this.unanswered || this.gestures.selected || this.field.value);
  }

  /** @param {StepKind} kind */
  step(kind) {
    if (kind === "flip") return this.board.flip();
    const { tree } = this;
    const [up, down] = [tree.sibling(-1), tree.sibling(1)];
    const node = {
      start: tree.root,
      back: tree.current.parent,
      on: tree.current.children.at(0),
      end: tree.end(),
      up,
      down,
    }[kind];
    if (node && node !== tree.current) this.go(node);
  }

  /**
   * Says whether the key was the board's.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const kind = stepOfKey(event);
    if (kind) this.step(kind);
    else if (event.key === "/") this.field.focus();
    return Boolean(kind) || event.key === "/";
  }

  /** @param {string} square */
  colorOn(square) {
    const man = this.board.men.get(square);
    return man && colorOf(man);
  }

  /** @param {string} why */
  refuse(why) {
    this.refusal.textContent = sentence(why);
  }

  /** @param {string} square */
  targets(square) {
    if (!this.colorOn(square)) return null;
    // The legal plies are not known until the last ply is answered, and the server will judge this one.
    if (this.unanswered) return [];
    const { mover, result, legal } = this.position;
    const wrong = this.colorOn(square) === mover ? null : `a ${mover} man moves now`;
    const why = result !== "*" ? "the game is over" : (this.keeper.objection(this.tree.current) ?? wrong);
    this.refusal.textContent = "";
    if (why) this.refuse(why);
    return why ? null : legal.split(" ").flatMap((ply) => (ply.startsWith(square) ? [ply.slice(2, 4)] : []));
  }

  /**
   * The castling that is meant by putting the king two squares aside or on his rook, if that is done.
   * @param {string} from
   * @param {string} to
   */
  castling(from, to) {
    const king = { e1: "K", e8: "k" }[from];
    return king && this.board.men.get(from) === king && to[1] === from[1] ? CASTLINGS[to[0]] : undefined;
  }

  /**
   * The legal plies that a gesture can mean.
   * @param {string} from
   * @param {string} to
   */
  plies(from, to) {
    const target = (this.castling(from, to)?.[0] ?? to[0]) + to[1];
    return this.position.legal.split(" ").filter((ply) => ply.startsWith(from + target));
  }

  /**
   * A legal ply is shown at once, and the server then says what follows. It also says why another is not legal.
   * @param {string} from
   * @param {string} to
   */
  async move(from, to) {
    while (this.unanswered) await this.queue;
    const [node, plies] = [this.tree.current, this.plies(from, to)];
    const ply =
      plies.length > 1 ? await choosePromotion(this.board, plies, this.position.mover) : plies.at(0);
    if (ply === "" || node !== this.tree.current) return;
    if (ply) {
      this.keeper.leaving?.();
      this.board.show(afterPly(this.board.men, ply));
      this.board.markLast(ply);
      this.board.draw([]);
    }
    await this.enter(ply ?? this.castling(from, to)?.[1] ?? longText(this.board.men, from + to));
  }

  /** What was not played stays in the field, to be mended. */
  async submit(text = this.field.value.trim()) {
    this.field.value = "";
    const rest = text && (await this.enter(text));
    if (rest) this.field.value = `${rest} ${this.field.value}`.trim();
  }

  /**
   * Plays the user's plies, and gives the part of the text that was not played.
   * @param {string} text As a score has them.
   */
  enter(text) {
    this.unanswered += 1;
    this.queue = this.queue.then(() => this.send(text).finally(() => (this.unanswered -= 1)));
    return this.queue;
  }

  /** @param {string} text */
  async send(text) {
    const { tree, keeper } = this;
    const from = tree.current;
    /** @type {Omit<Played, "start">} */
    const played = await ask("play", { game: tree.gameTo(), text }).catch((error) => ({
      steps: [],
      refusal: sentence(error),
      rest: text,
    }));
    if (tree !== this.tree || from !== tree.current) return text;
    let { refusal, rest } = played;
    let isEdited = false;
    for (const [place, step] of played.steps.entries()) {
      const objection = keeper.objection(tree.current);
      if (objection) {
        [refusal, rest] = [
          objection,
          [...played.steps.slice(place).map((it) => it.text), rest].join(" ").trim(),
        ];
        break;
      }
      if (!isEdited && !tree.current.children.some(({ uci }) => uci === step.uci)) {
        keeper.editing?.();
        isEdited = true;
      }
      tree.current = tree.add(tree.current, step);
    }
    const wasShownEarly =
      String([...this.board.men].sort()) !== String([...readMen(from.position.fen)].sort());
    if (tree.current !== from || wasShownEarly) this.go(tree.current);
    if (refusal) this.refuse(refusal);
    return rest;
  }
}
