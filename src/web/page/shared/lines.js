// Stepping through a card's list of lines. Each is played from the diagram, or from the end of the line in its
// `data-from`.

import { reveal } from "./dom.js";
import { afterPly } from "./men.js";

/** @import { Board } from "./board.js" */
/** @import { Men } from "./men.js" */
/** @import { StepKind } from "./steps.js" */

/** @param {HTMLElement} line */
const pliesOf = (line) => [...line.querySelectorAll("span")].filter((span) => span.dataset.ply);

export class Lines {
  /**
   * @param {HTMLElement} list It has a line at least.
   * @param {Men} diagram
   * @param {Board} board
   * @param {() => void} [shown] Hears of each step.
   */
  constructor(list, diagram, board, shown) {
    this.list = list;
    this.diagram = diagram;
    this.board = board;
    this.shown = shown;
    this.lines = [...list.querySelectorAll("li")];
    this.line = this.lines[0];
    /** How many of the line's own plies are played. */
    this.played = 0;
    list.addEventListener("click", ({ target }) => {
      const line = target instanceof HTMLElement && target.closest("li");
      if (line) this.go(line, pliesOf(line).indexOf(target) + 1);
    });
  }

  /**
   * @param {HTMLLIElement} line
   * @returns {HTMLLIElement | undefined}
   */
  before(line) {
    return this.lines[Number(line.dataset.from)];
  }

  /**
   * A key may be listed twice, with its play under the second.
   * @param {HTMLLIElement} line
   */
  after(line) {
    const start = (/** @type {HTMLElement} */ it) => String(pliesOf(it).map((ply) => ply.dataset.ply));
    const alike = this.lines.filter(
      (other) => other.dataset.from === line.dataset.from && start(other) === start(line),
    );
    const next = this.lines.filter((other) => alike.some((it) => it === this.before(other)));
    return next.find((other) => other.style.marginLeft === line.style.marginLeft) ?? next.at(0);
  }

  /** @param {StepKind} kind */
  step(kind) {
    let { line } = this;
    const [before, after, length] = [this.before(line), this.after(line), pliesOf(line).length];
    if (kind === "on") {
      if (this.played === length && after) this.go(after, 1);
      else this.go(line, this.played + 1);
    } else if (kind === "back") {
      if (this.played <= 1 && before) this.go(before);
      else this.go(line, Math.max(this.played - 1, 0));
    } else if (kind === "up" || kind === "down") {
      this.go(this.lines[this.lines.indexOf(line) + (kind === "up" ? -1 : 1)] ?? line, 0);
    } else if (kind === "flip") {
      this.board.flip();
    } else {
      const next = () => (kind === "start" ? this.before(line) : this.after(line));
      for (let further = next(); further; further = next()) line = further;
      this.go(line, kind === "start" ? 0 : Infinity);
    }
  }

  /**
   * Shows the position after so many plies of a line, with the rest of it as arrows while none is played.
   * @param {HTMLLIElement} line
   */
  go(line, played = Infinity) {
    const own = pliesOf(line);
    [this.line, this.played] = [line, Math.min(played, own.length)];
    const spans = own.slice(0, this.played);
    for (let earlier = this.before(line); earlier; earlier = this.before(earlier))
      spans.unshift(...pliesOf(earlier));
    const plies = spans.map((span) => String(span.dataset.ply));
    this.board.show(plies.reduce(afterPly, this.diagram));
    this.board.markLast(plies.at(-1));
    this.board.draw(
      this.played ? [] : [{ plies: own.map((span) => String(span.dataset.ply)), kind: "advice" }],
    );
    this.unmark();
    line.classList.add("chosen");
    spans.at(-1)?.classList.add("now");
    reveal(this.list, line);
    this.shown?.();
  }

  unmark() {
    for (const old of this.list.querySelectorAll(".chosen, .now")) old.classList.remove("chosen", "now");
  }
}
