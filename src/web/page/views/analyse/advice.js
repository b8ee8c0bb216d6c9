// What the solver says of the position on the board: a mate, a threat, and the best series.

import { button, fill, find, html } from "../../shared/dom.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";
import { winName } from "../../game/turns.js";

/** @import { Arrows } from "../../shared/arrows.js" */
/** @import { GameBoard } from "../../game/game-board.js" */
/** @import { Advice, Candidate, Line } from "../../shell/types.js" */

/** The seconds of thought that each position gets unasked. Thinking longer takes so many times the last. */
const FIRST_THOUGHT = 8;
const LONGER = 4;

/** A greater score stands for a win that the engine sees and has not proved. */
const SEEN_WIN = 500;

/** While a key is held down, the positions that flash by are not sent. */
const SETTLING = 80;

export class AdvicePanel {
  /**
   * @param {HTMLElement} panel
   * @param {GameBoard} game
   */
  constructor(panel, game) {
    this.game = game;
    this.findings = find(panel, ".findings", HTMLElement);
    this.candidates = find(panel, ".candidates", HTMLElement);
    this.legend = find(panel, ".legend", HTMLElement);
    this.search = new Search("Thinking");
    this.seconds = FIRST_THOUGHT;
    this.longer = button("Think longer", () => this.think(this.seconds * LONGER), { hidden: "" });
    /** @type {Arrows[]} What the board shows while no line is pointed at. */
    this.arrows = [];
    /** @type {Arrows | null} */
    this.pointed = null;
    find(panel, ".thought", HTMLElement).append(this.search.element, this.longer);
  }

  clear() {
    this.search.cancel();
    [this.arrows, this.pointed, this.longer.hidden] = [[], null, true];
    fill(this.findings);
    fill(this.candidates);
    this.legend.textContent = "";
    this.draw();
  }

  /** Forgets all that was said, and asks about the position that is now on the board. */
  restart() {
    this.clear();
    if (this.game.position.result === "*") this.think(FIRST_THOUGHT);
    else fill(this.findings, html("p", { class: "muted" }, "The game is over."));
  }

  /** @param {number} seconds */
  async think(seconds) {
    [this.seconds, this.longer.hidden] = [seconds, true];
    const request = { game: this.game.tree.gameTo(), seconds, top: 3 };
    const end = await this.search.run("advice", request, ({ advice }) => this.show(advice), SETTLING);
    if (end !== "replaced") this.longer.hidden = end === "time";
  }

  draw() {
    this.game.board.draw(this.pointed ? [this.pointed] : this.arrows);
  }

  /**
   * Draws a line while the pointer or the focus is on an element.
   * @param {HTMLElement} element
   * @param {Arrows} arrows
   */
  previews(element, arrows) {
    for (const type of ["mouseenter", "focus", "mouseleave", "blur"]) {
      element.addEventListener(type, () => {
        this.pointed = (type === "mouseenter" || type === "focus") && element.isConnected ? arrows : null;
        this.draw();
      });
    }
    return element;
  }

  /** @param {Advice} advice */
  show({ mate, threat, lost, candidates }) {
    const { position } = this.game;
    const [win, turn] = [winName(position), position.series ? "series" : "turn"];
    const verdicts = {
      solved: `${capitalised(position.chooser)} has a ${win} in this ${turn}.`,
      none: `No ${win} in this ${turn}.`,
      unknown: `No ${win} has been found so far.`,
    };
    const danger = threat && mate !== "solved" && threat.uci.length > 0 && threat;
    const label = danger && html("b", {}, danger.wins ? `Threat of ${win}: ` : "Likely threat: ");
    const warning =
      danger && html("p", { class: danger.wins ? "bad" : "muted", tabindex: "0" }, label, danger.text);
    const findings = html(
      "div",
      {},
      html("p", { class: `finding ${mate === "solved" ? "good" : ""}` }, verdicts[mate]),
      warning && danger && this.previews(warning, { plies: danger.uci, kind: "threat" }),
      lost && html("p", { class: "bad" }, `Every ${turn} is proved to lose.`),
    );
    // A screen reader is told only what is new.
    if (findings.textContent !== this.findings.textContent) fill(this.findings, findings);
    // A row that has not changed stays, so that a click or the focus on it is not lost to an update.
    const rows = candidates.map((candidate) => this.row(candidate));
    for (const [place, row] of rows.entries()) {
      const old = this.candidates.children.item(place);
      const hadFocus = old === document.activeElement;
      if (!old) this.candidates.append(row);
      else if (old.getAttribute("data-plies") === row.dataset.plies) old.replaceChildren(...row.childNodes);
      else old.replaceWith(row);
      if (hadFocus && row.isConnected) row.focus();
    }
    while (this.candidates.children.length > rows.length) this.candidates.lastChild?.remove();
    this.legend.textContent = `Choose a line to play it. A number is a judgement, in pawns, for ${capitalised(position.chooser)}. “Wins”, “loses” and “draws” are proved, unless a question mark follows.`;
    this.arrows = candidates.slice(0, 1).map(({ uci }) => ({ plies: uci, kind: "advice" }));
    this.draw();
  }

  /** @param {Candidate} candidate */
  row({ uci, text, outlook, words, score, reply }) {
    const line = { uci, text };
    const isDecided = ["wins", "loses", "draws"].includes(outlook);
    const pawns = `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(1)}`;
    const judged = Math.abs(score) < SEEN_WIN ? pawns : score > 0 ? "wins?" : "loses?";
    const badge = isDecided ? outlook : judged;
    const face = [
      html("b", { class: `mark ${isDecided ? outlook : "score"}` }, badge),
      html("span", { class: "plies" }, line.text),
      html("small", {}, capitalised(words), reply?.text && `. Expected reply: ${reply.text}`),
    ];
    const row = button(face, () => this.play(line), { "data-plies": line.uci.join(" ") });
    return this.previews(row, { plies: line.uci, kind: "advice" });
  }

  /** @param {Line} line */
  play(line) {
    this.clear();
    this.game.enter(line.uci.join(" "));
  }
}
