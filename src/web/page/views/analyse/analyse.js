// The Analyse view: a tree of variations, with the solver looking on.

import { AdvicePanel } from "./advice.js";
import { Games, usualRules } from "./games.js";
import { MistakesPanel } from "./mistakes.js";
import { NotesRow } from "./notes.js";
import { longerGame, replyPlace } from "./reply.js";
import { TagsDialog, gameTitle, tagsLine } from "./tags.js";
import { GameBoard, loadTree, newGame } from "../../game/game-board.js";
import { RulesPicker, gameName } from "../../game/rules-picker.js";
import { Tree } from "../../game/tree.js";
import { gameSummary } from "../../game/turns.js";
import { OpenDocument, newStored } from "../../library/document.js";
import { bind, fill, find, html } from "../../shared/dom.js";
import { copy, notify } from "../../shared/notices.js";
import { ask, placed } from "../../shell/api.js";
import { downloadDiagram, linkToGame } from "../../shell/export.js";
import { keep, recall } from "../../shell/store.js";
import { UndoHistory, undoOfKey } from "../../shell/undo.js";
import { spoken } from "../../shell/wording.js";

/** @import { Findings } from "./mistakes.js" */
/** @import { Library } from "../../library/library.js" */
/** @import { Game, OpenedGame, RuleWord } from "../../shell/types.js" */

/**
 * Where the user is: the game's place in its document, and the plies to the position on the board.
 * @typedef {{place: number, plies?: string[], isFlipped?: boolean, findings?: Findings | null}} Bookmark
 */

export class AnalyseView {
  /**
   * @param {HTMLElement} view
   * @param {RuleWord[]} words
   * @param {Tree} blank
   * @param {Library} library
   */
  constructor(view, words, blank, library) {
    this.library = library;
    /** @type {OpenDocument | null} */
    this.document = null;
    this.games = new Games();
    this.place = 0;
    /** The record of the game on the board as it was loaded, in JSON, and the change that the document had for it then. */
    this.loaded = { text: "", change: this.games.changed[0] };
    this.isShown = false;
    this.history = new UndoHistory();
    /** @type {GameBoard} */
    this.game = new GameBoard(view, blank, {
      objection: () => null,
      changed: () => this.changed(),
      leaving: () => this.advice.clear(),
      editing: () => this.history.record(this.game.tree),
    });
    const annotate = this.annotate.bind(this);
    this.advice = new AdvicePanel(find(view, "#advice", HTMLElement), this.game);
    this.mistakes = new MistakesPanel(find(view, "#mistakes", HTMLElement), this.game, annotate);
    this.notes = new NotesRow(find(view, ".notes", HTMLElement), this.game, annotate);
    const tags = new TagsDialog(this.game, annotate);
    this.picker = new RulesPicker(find(view, ".rules", HTMLElement), words, {
      chosen: () => this.changeRules(),
    });
    this.title = find(view, ".name", HTMLElement);
    this.tagsLine = find(view, "#game-name", HTMLElement);
    this.wantsAdvice = find(view, "#wants-advice", HTMLInputElement);
    this.wantsAdvice.checked = recall("advice") ?? true;
    this.wantsAdvice.addEventListener("change", () => {
      keep("advice", this.wantsAdvice.checked);
      this.changed();
    });
    this.menu = find(view, "#games", HTMLSelectElement);
    this.menu.addEventListener("change", () => this.choose(this.menu.selectedIndex));
    find(view, ".table", HTMLElement).addEventListener("click", () => this.save());
    bind(view, {
      new: () => this.begin(this.game.tree.game.rules),
      mistakes: () => this.mistakes.analyse(),
      tags: () => tags.show(),
      undo: () => this.travel(false),
      remove: () => this.edit((tree) => tree.remove()),
      promote: () => this.edit((tree) => tree.promote()),
      link: () => copy(linkToGame(this.game.tree.gameTo()), "A link to this position is copied."),
      fen: () => this.copyFen(),
      pgn: () => this.download(),
      svg: () =>
        downloadDiagram(
          this.game.position.fen,
          this.game.board.arrows.flatMap(({ plies }) => plies),
        ),
    });
  }

  enter() {
    this.isShown = true;
    this.game.go(this.game.tree.current);
  }

  leave() {
    this.isShown = false;
    this.advice.clear();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const travel = undoOfKey(event);
    if (travel) this.travel(travel === "redo");
    else if (event.key === "Delete") this.edit((tree) => tree.remove());
    else if (!this.game.key(event)) return false;
    this.save();
    return true;
  }

  blank() {
    return new OpenDocument(newStored("games", `New game, ${gameName(usualRules())}`));
  }

  /**
   * @param {OpenDocument} next
   * @param {boolean} isUpdate
   */
  async prepare(next, isUpdate) {
    const games = new Games(next);
    const isSameGame = isUpdate && next.stored.id === this.document?.stored.id;
    /** @type {Bookmark} */
    const bookmark = isSameGame ? this.bookmark() : (next.stored.bookmark ?? { place: 0 });
    // One who was at the end of the game goes to its new end.
    if (isSameGame && this.game.tree.current === this.game.tree.end(this.game.tree.root))
      delete bookmark.plies;
    const tree = await games.tree(bookmark.place);
    return () => {
      if (games.opened.length > 1)
        fill(this.menu, ...games.opened.map((_, place) => html("option", {}, games.title(place))));
      [this.games, this.menu.hidden] = [games, games.opened.length < 2];
      const isFirstLook = !next.stored.bookmark && !isUpdate;
      this.display(tree, bookmark);
      if (isFirstLook) this.warnOfIllegal();
    };
  }

  /**
   * @param {Tree} tree
   * @param {Bookmark} bookmark
   */
  display(tree, { place, plies, isFlipped = false, findings = null }) {
    [this.place, this.menu.selectedIndex, this.history] = [place, place, new UndoHistory()];
    this.loaded = { text: JSON.stringify(tree.record()), change: this.games.changed[place] };
    if (plies) tree.current = tree.along(plies).at(-1) ?? tree.root;
    this.game.tree = tree;
    this.game.board.flip(isFlipped);
    this.mistakes.show(findings);
    this.game.use(tree);
  }

  /** @param {number} place That of another game of the document. */
  async choose(place) {
    const { games } = this;
    const tree = await games.tree(place);
    if (games !== this.games || place !== this.menu.selectedIndex) return;
    this.display(tree, { place, isFlipped: this.game.board.isFlipped });
    this.warnOfIllegal();
  }

  warnOfIllegal() {
    const [{ illegal }, rules] = [this.games.opened[this.place], gameName(this.game.tree.game.rules)];
    if (illegal && !this.games.changed[this.place])
      notify(`The game is shown as far as it is legal in ${rules}. At ${spoken(placed(illegal))}`, true);
  }

  /** @returns {Bookmark} */
  bookmark() {
    const [{ tree, board }, { findings }] = [this.game, this.mistakes];
    return { place: this.place, plies: tree.gameTo().plies, isFlipped: board.isFlipped, findings };
  }

  save() {
    const [{ games, place, loaded }, { tree }] = [this, this.game];
    const record = tree.record();
    const change = JSON.stringify(record) === loaded.text ? loaded.change : record;
    if (change) games.changed[place] = change;
    else delete games.changed[place];
    const [count, option] = [games.opened.length, this.menu.options.item(place)];
    if (option) option.text = games.title(place);
    const summary =
      count > 1 ? `${count} games` : [gameTitle(tree.tags), gameSummary(tree)].filter(Boolean).join(": ");
    this.tagsLine.textContent = tagsLine(tree.tags);
    this.document?.save({ changes: games.changes, bookmark: this.bookmark(), summary });
  }

  changed() {
    this.save();
    this.picker.value = this.game.tree.game.rules;
    this.notes.update();
    this.mistakes.update();
    if (this.isShown && this.wantsAdvice.checked) this.advice.restart();
    else this.advice.clear();
  }

  /** @param {(tree: Tree) => void} change It changes the plies. */
  edit(change) {
    this.history.record(this.game.tree);
    change(this.game.tree);
    this.game.use(this.game.tree);
  }

  /** @param {() => void} change It changes only tags, marks or comments, so the advice goes on. */
  annotate(change, isNew = true) {
    if (isNew) this.history.record(this.game.tree);
    change();
    this.game.showList();
    if (!this.notes.hasFocus) this.notes.update();
    this.save();
  }

  /** @param {boolean} isRedo */
  travel(isRedo) {
    const saved = this.history.travel(this.game.tree, isRedo);
    if (!saved) return notify(`There is nothing to ${isRedo ? "redo" : "undo"}.`);
    if (saved.game.rules !== this.game.tree.game.rules) this.mistakes.show(null);
    this.game.use(Tree.restore(saved));
  }

  /** @param {string} rules */
  async begin(rules) {
    // Rule words that are refused must not become the usual ones.
    await loadTree(newGame(rules));
    keep("rules", rules);
    await this.library.close("games");
  }

  /**
   * Opens a game as a document of its own.
   * @param {Game} game
   * @param {Record<string, string>} tags
   */
  async load(game, tags = {}) {
    const { game: start } = await loadTree(game);
    if (!game.plies.length && !game.fen) return this.begin(game.rules);
    await this.open([{ record: Tree.recordOf({ ...start, plies: game.plies }, tags), illegal: null }]);
  }

  /**
   * @param {OpenedGame[]} games
   * @param {string} [file] The name of their file.
   */
  open(games, file) {
    const { tags, game } = games[0].record;
    const name = games.length > 1 ? "Pasted games" : gameTitle(tags) || `${gameName(game.rules)} game`;
    return this.library.add("games", file ?? name, { games }, Boolean(file));
  }

  /**
   * Adds the plies of a pasted text if it goes on with this game, and says whether it does.
   * @param {string} text
   * @param {string} bytes The same in Base64.
   */
  async takeReply(text, bytes) {
    const { tree } = this.game;
    const node = await replyPlace(tree, text);
    const longer = node ? undefined : await longerGame(tree, bytes);
    if (tree !== this.game.tree || !(node ?? longer)) return false;
    if (node) this.game.go(node);
    if (node) await this.game.submit(text.trim().replace(/\s+/g, " "));
    if (longer)
      this.edit(() => {
        tree.merge(longer);
        tree.current = tree.end(tree.root);
      });
    if (!this.game.field.value) notify("The plies are added to this game.");
    return true;
  }

  /** The game changes its rules only if all its lines stay legal. Otherwise it is kept, and another is opened. */
  async changeRules() {
    const [rules, { tree }] = [this.picker.value, this.game];
    const [record, line] = [tree.record(), { ...tree.gameTo(tree.end()), rules }];
    if (!this.document?.original && !this.games.changes) return this.begin(rules);
    const whole = await ask("show", { ...record, game: { ...tree.game, rules } }).catch(() => null);
    if (tree !== this.game.tree) return;
    if (whole) {
      this.history.record(tree);
      this.mistakes.show(null);
      return this.game.use(Tree.restore(whole));
    }
    const kept = `“${this.document?.stored.name}” is kept in the library.`;
    try {
      await this.load(line, tree.tags);
      notify(`Only this line is legal in ${gameName(rules)}, so it is opened as a new game. ${kept}`, true);
    } catch (error) {
      await this.begin(rules);
      notify(
        `A new game, since that one is not legal in ${gameName(rules)}: ${spoken(error)}. ${kept}`,
        true,
      );
    }
  }

  async download() {
    await this.games.download();
    const cut = this.games.opened.filter(({ illegal }) => illegal).length;
    if (cut)
      notify(`A game with an illegal ply is saved only as far as it is legal. This file has ${cut}.`, true);
  }

  copyFen() {
    const { fen, played } = this.game.position;
    copy(
      fen,
      `The FEN is copied.${played ? " It cannot say how much of the series is played: a link can." : ""}`,
    );
  }
}
