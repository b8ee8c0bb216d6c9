// The analysis of a whole game: its mistakes, and the turn that lost it.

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
   */
  constructor(panel, game) {
    this.panel = panel;
    this.game = game;
    this.list = find(panel, ".mistakes", HTMLElement);
    this.search = new Search("Analysing the game");
    /** @type {Findings | null} */
    this.findings = null;
    this.list.before(this.search.element);
  }

  /** Analyses the line through the current ply to its end, marks it, and goes to the turn that lost. */
  async analyse() {
    const { tree } = this.game;
    const game = tree.gameTo(tree.end());
    this.show(null);
    this.panel.hidden = false;
    await this.search.run("mistakes", game, ({ mistakes, isComplete }) => {
      this.show({ game, mistakes, isComplete });
      const nodes = this.nodes(game);
      for (const node of nodes) delete node.sign;
      for (const { end, isDecisive, missed, allowed } of this.findings?.mistakes ?? []) {
        if (nodes[end]) nodes[end].sign = isDecisive || missed || allowed ? "??" : "?";
      }
      const decisive = this.findings?.mistakes.find(({ isDecisive }) => isDecisive);
      this.game.go(nodes[decisive?.first ?? NaN] ?? this.game.tree.current);
    });
  }

  /**
   * The root, and the node of each ply of a game as far as the tree has them.
   * @param {Game} game
   */
  nodes({ plies }) {
    const nodes = [this.game.tree.root];
    for (const ply of plies) {
      const next = nodes[nodes.length - 1].children.find(({ uci }) => uci === ply);
      if (!next) break;
      nodes.push(next);
    }
    return nodes;
  }

  /** @param {Findings | null} findings */
  show(findings) {
    [this.findings, this.panel.hidden] = [findings, !findings];
    if (!findings) {
      this.search.cancel();
      return fill(this.list);
    }
    const { game, mistakes, isComplete } = findings;
    fill(
      this.list,
      ...mistakes.map((mistake) => this.item(game, mistake)),
      !mistakes.length && html("p", {}, "No mistake was found."),
      !isComplete &&
        html("p", { class: "muted" }, "Some searches were cut short, so there may be other mistakes."),
    );
  }

  /**
   * @param {Game} game
   * @param {Mistake} mistake
   */
  item(game, { first, end, name, player, text, isDecisive, missed, allowed, better }) {
    /** @type {(place: number, line?: Line) => void} */
    const visit = (place, line) => {
      /** @type {TreeNode | undefined} */
      const node = this.nodes(game)[place];
      if (node) this.game.go(node);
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
