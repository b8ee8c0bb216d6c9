// The verdict on the problem that is being composed: a card for each twin, with lines to step through.

import { button, fill, find, html } from "../../shared/dom.js";
import { Lines } from "../../shared/lines.js";
import { readMen } from "../../shared/men.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";

/** @import { Board } from "../../shared/board.js" */
/** @import { StepKind } from "../../shared/steps.js" */
/** @import { Card, CardLine, Draft } from "../../shell/types.js" */

/** From the worst to the best. */
const MARKS = ["refused", "unsolvable", "short", "cooked", "missing", "mismatch", "unknown", "sound"];

/** A stipulation is sent when the typing has paused for so many milliseconds. */
const TYPING = 150;

/**
 * The verdict of a problem with these parts.
 * @param {string[]} marks
 */
export const worstMark = (marks) => MARKS.find((mark) => marks.includes(mark)) ?? marks.at(0) ?? "unknown";

/** @param {CardLine} line */
function lineItem({ line, from, depth, before, after }) {
  const plies = line.text
    .split(" ")
    .map((word, place) => (line.uci[place] ? html("span", { "data-ply": line.uci[place] }, word) : word));
  const words = [before && html("i", {}, before), ...plies, after && html("i", {}, after)];
  const item = html(
    "li",
    from === null ? {} : { "data-from": String(from) },
    ...words.flatMap((word) => [word, " "]),
  );
  item.style.marginLeft = `${depth}em`;
  return item;
}

export class VerdictPanel {
  /**
   * @param {HTMLElement} panel
   * @param {Board} board
   * @param {(words: string) => void} shown Hears what the board shows in place of the diagram.
   */
  constructor(panel, board, shown) {
    this.board = board;
    this.shown = shown;
    this.cards = find(panel, ".cards", HTMLElement);
    this.search = new Search("Verifying");
    this.cards.after(this.search.element);
    /** @type {Lines | null} Those that the keys step through. */
    this.lines = null;
  }

  /** @param {string} [words] Why there is no verdict. */
  clear(words) {
    this.search.cancel();
    this.lines = null;
    fill(this.cards, words && html("p", { class: "muted" }, words));
  }

  /**
   * The marks of the draft's parts, if all are judged before it changes again.
   * @param {Draft} draft
   */
  async verify(draft) {
    this.clear();
    /** @type {string[]} */
    const marks = [];
    let parts = Infinity;
    /** @param {{parts: number} | {card: Card}} event */
    const take = (event) => {
      if ("parts" in event) return (parts = event.parts);
      marks.push(event.card.mark);
      this.cards.append(this.card(event.card, event.card.name.slice(draft.name.length).trim()));
    };
    const end = await this.search.run("verify", draft, take, TYPING);
    return end !== "replaced" && marks.length === parts ? marks : null;
  }

  /**
   * @param {Card} card
   * @param {string} part Its twin's letter, and whether it is set play or the duplex.
   */
  card({ mark, texts: [first, ...others], fen, lines }, part) {
    const list = html(
      "ol",
      { class: "lines", tabindex: "0", "aria-label": "Lines: the arrow keys step through them" },
      ...lines.map(lineItem),
    );
    const name = part.replace(/^([a-z]\d*)\b/, "$1)");
    const men = readMen(fen ?? "");
    const own = lines.length
      ? new Lines(list, men, this.board, () => showing(list.querySelector(".now")?.textContent))
      : null;
    /** @param {string | null} [ply] */
    const showing = (ply) => {
      if (this.lines !== own) this.lines?.unmark();
      this.lines = own;
      this.shown(`${name} ${ply ? `after ${ply}` : "before the first ply"}`.trim());
    };
    const showPart = () => {
      this.board.show(men);
      this.board.markLast(undefined);
      this.board.draw([]);
      showing();
    };
    list.addEventListener("focus", () => (this.lines = own));
    this.lines ??= own;
    const label = name && (fen ? button(name, showPart, { class: "link", title: "Show its diagram" }) : name);
    const heading = html(
      "h3",
      {},
      label,
      " ",
      html("b", { class: `mark ${mark}` }, mark),
      " ",
      html("span", {}, fen ? first : capitalised(first)),
    );
    return html(
      "div",
      { class: "card" },
      heading,
      ...others.map((text) => html("p", { class: "muted" }, capitalised(text))),
      own && list,
    );
  }

  /** The plies of the line that is being stepped through, or else of the first. */
  chosenLine() {
    const plies = this.lines?.line.querySelectorAll("[data-ply]") ?? [];
    return [...plies].map((ply) => ply.textContent).join(" ");
  }

  /** @param {StepKind} kind */
  step(kind) {
    if (kind === "flip") this.board.flip();
    else this.lines?.step(kind);
  }
}
