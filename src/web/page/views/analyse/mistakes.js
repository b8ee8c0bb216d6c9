// The analysis of a whole game: its mistakes, and the turn that lost it.

import { judgesPly } from "./notes.js";
import { button, fill, find, html } from "../../shared/dom.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";
import { winName } from "../../game/turns.js";

/** @import { GameBoard } from "../../game/game-board.js" */
/** @import { TreeNode } from "../../game/tree.js" */
/** @import { Game, Line, Mistake } from "../../shell/types.js" */

/** @typedef {{game: Game, mistakes: Mistake[], isComplete: boolean}} Findings */

export class MistakesPanel {
  /**
   * @param {HTMLElement} panel
   * @param {GameBoard} game
   * @param {(change: () => void) => void} annotate Makes a change to the notes of the game.
   */
  constructor(panel, game, annotate) {
    this.panel = panel;
    this.game = game;
    this.annotate = annotate;
    this.list = find(panel, ".mistakes", HTMLElement);
    this.search = new Search("Analysing the game");
    /** @type {Findings | null} */
    this.findings = null;
    this.list.before(this.search.element);
  }

  /** Analyses the line through the current ply, and marks it. The board goes to the turn that lost, unless it is in use. */
  async analyse() {
    const { tree } = this.game;
    const [game, start] = [tree.gameTo(tree.end()), tree.current];
    this.show(null);
    this.panel.hidden = false;
    this.panel.scrollIntoView({ block: "nearest" });
    await this.search.run("mistakes", game, (/** @type {Findings} */ { mistakes, isComplete }) => {
      const nodes = this.game.tree.along(game.plies);
      this.findings = { game, mistakes, isComplete };
      this.annotate(() => {
        for (const { end, isDecisive, missed, allowed } of mistakes) {
          const { marks = [] } = nodes[end] ?? {};
          if (nodes[end] && !marks.some(judgesPly))
            nodes[end].marks = [isDecisive || missed || allowed ? "??" : "?", ...marks];
        }
      });
      this.update();
      if (this.game.tree.current !== start || this.game.isBusy) return;
      const decisive = mistakes.find(({ isDecisive }) => isDecisive);
      if (decisive && nodes[decisive.first]) this.game.go(nodes[decisive.first]);
      this.panel.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Findings | null} findings */
  show(findings) {
    this.search.cancel();
    [this.findings, this.panel.hidden] = [findings, true];
    fill(this.list);
    this.update();
  }

  /** Lists the mistakes of the turns that the game still has, and says if it is no longer the game that was analysed. */
  update() {
    if (!this.findings) return;
    const { game, mistakes, isComplete } = this.findings;
    const nodes = this.game.tree.along(game.plies);
    const isStale = nodes.length <= game.plies.length || nodes[game.plies.length].children.length > 0;
    const rows = [
      isStale &&
        html(
          "p",
          { class: "muted" },
          "The game has changed since. ",
          button("Analyse it again", () => this.analyse(), { class: "link" }),
        ),
      ...mistakes.filter(({ end }) => end < nodes.length).map((mistake) => this.item(game, mistake)),
      !mistakes.length && !isStale && html("p", {}, "No mistake was found."),
      !isComplete &&
        html("p", { class: "muted" }, "Some searches were cut short, so there may be other mistakes."),
    ];
    // A list that has not changed stays, with its focus.
    if (rows.map((row) => (row ? row.textContent : "")).join("") !== this.list.textContent)
      fill(this.list, ...rows);
    this.panel.hidden = false;
  }

  /**
   * @param {Game} game
   * @param {Mistake} mistake
   */
  item(game, { first, end, name, player, text, isDecisive, missed, allowed, better }) {
    /** @type {(place: number, line?: Line) => void} */
    const visit = (place, line) => {
      /** @type {TreeNode | undefined} */
      const node = this.game.tree.along(game.plies)[place];
      if (node) this.game.go(node);
      this.game.reveal();
      if (node && line?.uci.length) this.game.enter(line.uci.join(" "));
    };
    /** @type {(words: string, place: number, line: Line) => HTMLElement} */
    const remark = (words, place, line) =>
      html(
        "p",
        {},
        `${words} `,
        button(line.text, () => visit(place, line), { class: "link" }),
      );
    const win = (/** @type {number} */ turns) =>
      turns > 1 ? `a forced win in ${turns} turns` : `a ${winName(this.game.position)}`;
    const heading = [html("b", {}, `${capitalised(name)}, ${capitalised(player)}:`), ` ${text}`];
    return html(
      "div",
      { class: isDecisive ? "decisive" : "" },
      html(
        "p",
        {},
        button(heading, () => visit(first), { class: "link" }),
        " ",
        isDecisive && html("b", { class: "mark" }, "lost the game"),
      ),
      missed && remark(`It missed ${win(missed.turns)}:`, first, missed.line),
      allowed &&
        (allowed.line.uci.length
          ? remark(`It allows ${win(allowed.turns)}:`, end, allowed.line)
          : html("p", {}, "It loses at once.")),
      better && !missed && remark(isDecisive ? "The way out was" : "Better was", first, better),
    );
  }
}
