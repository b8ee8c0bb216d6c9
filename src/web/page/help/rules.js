// The dialog that teaches a game.

import { LESSONS } from "./games.js";
import { gameName } from "../game/rules-picker.js";
import { Board } from "../shared/board.js";
import { bind, fill, find, html } from "../shared/dom.js";
import { INITIAL_ARRAY, afterPly, readMen } from "../shared/men.js";
import { linkTo } from "../shell/export.js";
import { sentence } from "../shell/wording.js";

/** @import { RuleWord } from "../shell/types.js" */

export class RulesDialog {
  /** @param {RuleWord[]} words */
  constructor(words) {
    this.words = words;
    this.dialog = find(document, "#rules", HTMLDialogElement);
    this.board = new Board();
    this.board.element.ariaHidden = "true";
    find(this.dialog, "figure", HTMLElement).prepend(this.board.element);
    this.link = "";
    bind(this.dialog, {
      close: () => this.dialog.close(),
      try: () => {
        this.dialog.close();
        location.href = this.link;
      },
    });
  }

  /**
   * Rules of several words get the lesson of the first that has one, and a line on each other word.
   * @param {string} rules
   */
  show(rules) {
    const names = rules.split(",").map((name) => name.trim());
    const taught =
      names.find((name) => name in LESSONS) ?? (rules.includes("switch") ? "fibonacci" : "scottish");
    const [lesson, others] = [LESSONS[taught], names.filter((name) => name && name !== taught)];
    const summary = (/** @type {string} */ word) =>
      this.words.find(({ name }) => name.split("=")[0] === word.split("=")[0])?.summary ??
      "it is no rule word";
    const lines = [...lesson.rules, ...others.map((word) => `But with ${word}: ${sentence(summary(word))}`)];
    find(this.dialog, "h2", HTMLElement).textContent = gameName(rules || taught);
    fill(find(this.dialog, "ul", HTMLElement), ...lines.map((line) => html("li", {}, line)));
    find(this.dialog, "figcaption", HTMLElement).textContent = lesson.example;
    this.board.show(lesson.plies.split(" ").reduce(afterPly, readMen(INITIAL_ARRAY)));
    this.board.draw([{ plies: lesson.line.split(" "), kind: "advice" }]);
    this.link = linkTo("analyse", { rules: taught, plies: lesson.plies });
    this.dialog.showModal();
    this.dialog.scrollTo(0, 0);
  }
}
