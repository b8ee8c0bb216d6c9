// The Analyse view: a tree of variations, with the solver looking on.

import { ask, placed } from "../../shell/api.js";
import { AdvicePanel } from "./advice.js";
import { bind, fill, find, html } from "../../shared/dom.js";
import { downloadDiagram, downloadPgn, linkToGame } from "../../shell/export.js";
import { GameBoard, loadTree, newGame } from "../../game/game-board.js";
import { MistakesPanel } from "./mistakes.js";
import { copy, messageOf, notify } from "../../shared/notices.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { UndoHistory, keep, recall, undoOfKey } from "../../shell/store.js";
import { Tree } from "../../game/tree.js";

/** @import { Findings } from "./mistakes.js" */
/** @import { SavedTree } from "../../game/tree.js" */
/** @import { Game, OpenedGame, RuleWord, StoredGame } from "../../shell/types.js" */

/** @typedef {{tree: SavedTree, name: string, findings: Findings | null}} Work */

export class AnalyseView {
  /**
   * @param {HTMLElement} view
   * @param {RuleWord[]} words
   * @param {Tree} blank
   */
  constructor(view, words, blank) {
    this.isShown = false;
    this.name = "";
    this.history = new UndoHistory();
    /** Counts the games asked for, so that only the last is shown. */
    this.loads = 0;
    /** @type {GameBoard} */
    this.game = new GameBoard(view, blank, {
      objection: () => null,
      changed: () => this.changed(),
      leaving: () => this.advice.clear(),
      editing: () => this.history.record(this.work()),
    });
    this.advice = new AdvicePanel(find(view, "#advice", HTMLElement), this.game);
    this.mistakes = new MistakesPanel(find(view, "#mistakes", HTMLElement), this.game);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words, {
      chosen: () => this.changeRules(),
    });
    this.title = find(view, "#game-name", HTMLElement);
    this.wantsAdvice = find(view, "#wants-advice", HTMLInputElement);
    this.wantsAdvice.addEventListener("change", () => this.changed());
    this.menu = find(view, "#games", HTMLSelectElement);
    this.menu.addEventListener("change", () => this.loadFromFile(this.menu.selectedIndex));
    /** @type {(OpenedGame | StoredGame)[]} The games of the last file that was opened. */
    this.games = [];
    bind(view, {
      new: () => this.load(newGame(this.game.tree.game.rules)),
      mistakes: () => this.mistakes.analyse(),
      undo: () => this.travel(false),
      remove: () => this.edit((tree) => tree.remove()),
      promote: () => this.edit((tree) => tree.promote()),
      link: () => copy(linkToGame(this.game.tree.gameTo()), "A link to this position is copied."),
      fen: () => this.copyFen(),
      pgn: () => downloadPgn(this.game.tree, this.name),
      svg: () =>
        downloadDiagram(
          this.game.position.fen,
          this.game.board.arrows.flatMap(({ plies }) => plies),
        ),
    });
    const kept = recall("analyse");
    this.wantsAdvice.checked = kept?.wantsAdvice ?? true;
    this.game.board.flip(kept?.isFlipped ?? false);
    addEventListener("pagehide", () => this.isShown && this.save());
    this.listGames(recall("games") ?? []);
    this.restore(kept ?? this.work());
  }

  enter() {
    this.isShown = true;
    this.game.go(this.game.tree.current);
  }

  leave() {
    this.isShown = false;
    this.save();
    this.advice.clear();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const travel = undoOfKey(event);
    if (travel) this.travel(travel === "redo");
    else if (event.key === "Delete") this.edit((tree) => tree.remove());
    else return this.game.key(event);
    return true;
  }

  /** @returns {Work} */
  work() {
    return { tree: this.game.tree.toJSON(), name: this.name, findings: this.mistakes.findings };
  }

  /** @param {Work} work */
  restore({ tree, name, findings }) {
    [this.name, this.title.textContent, this.picker.value] = [name, name || "Plies", tree.game.rules];
    this.mistakes.show(findings);
    this.game.use(Tree.restore(tree));
  }

  save() {
    keep("analyse", {
      ...this.work(),
      wantsAdvice: this.wantsAdvice.checked,
      isFlipped: this.game.board.isFlipped,
    });
  }

  changed() {
    this.save();
    if (this.isShown && this.wantsAdvice.checked) this.advice.restart();
    else this.advice.clear();
  }

  /** @param {(tree: Tree) => void} change */
  edit(change) {
    this.history.record(this.work());
    change(this.game.tree);
    this.game.use(this.game.tree);
  }

  /** @param {boolean} isRedo */
  travel(isRedo) {
    const work = this.history.travel(this.work(), isRedo);
    if (work) this.restore(work);
    else notify(`There is nothing to ${isRedo ? "redo" : "undo"}.`);
  }

  /**
   * Puts a game on the board. Undo brings back the one before.
   * @param {Game} game
   */
  load(game, name = "") {
    const saved = loadTree(game).then((tree) => tree.toJSON());
    return this.loadSaved(saved, name);
  }

  /**
   * @param {Promise<SavedTree>} saved
   * @param {string} name
   */
  async loadSaved(saved, name) {
    const [load, tree] = [(this.loads += 1), await saved];
    if (load !== this.loads) return;
    this.history.record(this.work());
    this.restore({ tree, name, findings: null });
  }

  /** Keeps all the plies if they are legal under the new rules too, or else those of the current line. */
  async changeRules() {
    const [rules, { tree }] = [this.picker.value, this.game];
    const whole = ask("show", { ...tree.record(), game: { ...tree.game, rules } });
    const line = () => this.load({ ...tree.gameTo(tree.end()), rules }, this.name);
    try {
      await this.loadSaved(whole, this.name)
        .catch(line)
        .catch(async (error) => {
          await this.load(newGame(rules));
          notify(
            `A new game, since this one is not legal in ${gameName(rules)}: ${messageOf(error)}. Undo brings it back.`,
          );
        });
    } catch (error) {
      notify(messageOf(error), true);
    }
  }

  /** @param {(OpenedGame | StoredGame)[]} games */
  listGames(games) {
    [this.games, this.menu.hidden] = [games, games.length < 2];
    fill(this.menu, ...games.map(({ name }, place) => html("option", {}, `${place + 1}. ${name ?? "Game"}`)));
  }

  /** @param {OpenedGame[]} games */
  open(games) {
    this.listGames(games);
    keep("games", games);
    return this.loadFromFile(0);
  }

  /** @param {number} place */
  async loadFromFile(place) {
    const opened = this.games[place];
    const [name, { illegal }] = [opened.name ?? "", opened];
    if ("record" in opened) await this.loadSaved(ask("show", opened.record), name);
    else if (!opened.score) await this.load(opened.game, name);
    else
      await this.loadSaved(
        ask("show", { game: { ...opened.game, plies: [] }, nodes: [{}], score: opened.score }),
        name,
      );
    if (!illegal) return;
    const [rules, why] = [
      gameName(this.game.tree.game.rules),
      typeof illegal === "string" ? illegal : placed(illegal),
    ];
    notify(`The game is shown as far as it is legal in ${rules}. At ${why}`, true);
  }

  copyFen() {
    const { fen, played } = this.game.position;
    copy(
      fen,
      `The FEN is copied.${played ? " It cannot say how much of the series is played: a link can." : ""}`,
    );
  }
}
