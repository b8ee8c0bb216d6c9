// The verdict on the problem that is being composed: a card for each twin, with lines to step through.

import { button, fill, find, html } from "../../shared/dom.js";
import { Lines } from "../../shared/lines.js";
import { readMen } from "../../shared/men.js";
import { capitalised } from "../../shared/notices.js";
import { Search } from "../../shell/search.js";
import { spoken } from "../../shell/wording.js";

/** @import { Finding } from "./collection.js" */
/** @import { Board } from "../../shared/board.js" */
/** @import { StepKind } from "../../shared/steps.js" */
/** @import { Card, CardLine, Draft, PartVerdict } from "../../shell/types.js" */

/** From the worst to the best. */
const MARKS = ["refused", "unsolvable", "short", "cooked", "missing", "mismatch", "unknown", "sound"];

/** A stipulation is sent when the typing has paused for so many milliseconds. */
const TYPING = 150;

/** Through so many defences the play is followed at first. That is the whole of a problem in three moves. */
const FIRST_DEPTH = 2;

/**
 * Its twin's letter, and whether it is set play or the duplex.
 * @type {(name: string, draft: Draft) => string}
 */
const partName = (name, draft) =>
  name
    .slice(draft.name.length)
    .replace(/^([a-z]\d*)\b/, "$1)")
    .trim();

/**
 * What the verdicts on a problem's parts come to.
 * @param {PartVerdict[]} parts
 * @param {Draft} draft
 * @returns {Finding}
 */
export function findingOf(parts, draft) {
  const marks = parts.map(({ mark }) => mark);
  const mark = MARKS.find((it) => marks.includes(it)) ?? marks.at(0) ?? "unknown";
  const letters = parts.map(({ name }) => /^\w+\) ?/.exec(`${partName(name, draft)} `)?.[0] ?? "");
  const texts = parts.map(
    ({ solution }, place) => (letters[place] === letters[place - 1] ? "" : letters[place]) + solution,
  );
  return { mark, solution: mark === "sound" ? texts.join("\n") : "" };
}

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
   * @param {object} composer
   * @param {(words: string) => void} composer.shown Hears what the board shows in place of the diagram.
   * @param {(parts: PartVerdict[], draft: Draft) => void} composer.judged Hears when each part has its verdict.
   */
  constructor(panel, board, composer) {
    this.board = board;
    this.composer = composer;
    this.cards = find(panel, ".cards", HTMLElement);
    this.search = new Search("Verifying");
    this.more = html("div", { class: "row small" });
    this.cards.after(this.search.element, this.more);
    /** @type {Lines | null} Those that the keys step through. */
    this.lines = null;
  }

  /** @param {string} [words] Why there is no verdict. */
  clear(words) {
    this.search.cancel();
    this.lines = null;
    fill(this.cards, words && html("p", { class: "muted" }, words));
    fill(this.more);
  }

  /** @param {Draft} draft */
  verify(draft, depth = FIRST_DEPTH) {
    this.clear();
    return this.run(draft, depth, [], null);
  }

  /**
   * @param {Draft} draft
   * @param {number} depth
   * @param {PartVerdict[]} done The parts that an earlier search has finished.
   * @param {string | null} work What that search had proved of the next part.
   */
  async run(draft, depth, done, work) {
    const request = { ...draft, depth, first: done.length, work };
    let parts = Infinity;
    /** @param {{parts?: number, sofar?: Card, card?: Card, verdict?: PartVerdict, work?: string}} event */
    const take = (event) => {
      const card = event.sofar ?? event.card;
      if (card) this.place(card, done.length, partName(card.name, draft));
      if (event.verdict) done.push(event.verdict);
      [parts, work] = [event.parts ?? parts, event.work ?? work];
    };
    fill(this.more);
    const end = await this.search.run("verify", request, take, TYPING);
    if (end === "replaced") return;
    const finished = done.filter((part) => part.isFinal);
    const resume = () => this.run(draft, depth, finished, work);
    const deepen = () => this.verify(draft, depth + 1);
    if (finished.length < parts && end !== "done") fill(this.more, button("Go on", resume));
    else if (done.some((part) => part.hasMorePlay))
      fill(this.more, button("Follow the play further", deepen));
    if (done.length === parts) this.composer.judged(done, draft);
  }

  /**
   * Shows a part's card in the place of any that it had.
   * @param {Card} card
   * @param {number} place
   * @param {string} name
   */
  place(card, place, name) {
    const old = this.cards.children.item(place);
    if (this.lines && old?.contains(this.lines.list)) this.lines = null;
    if (old) old.replaceWith(this.card(card, name));
    else this.cards.append(this.card(card, name));
  }

  /**
   * @param {Card} card
   * @param {string} name
   */
  card({ mark, texts: [first, ...others], fen, lines }, name) {
    const list = html(
      "ol",
      { class: "lines", tabindex: "0", "aria-label": "Lines: the arrow keys step through them" },
      ...lines.map(lineItem),
    );
    const men = readMen(fen ?? "");
    const own = lines.length
      ? new Lines(list, men, this.board, () => showing(list.querySelector(".now")?.textContent))
      : null;
    /** @param {string | null} [ply] */
    const showing = (ply) => {
      if (this.lines !== own) this.lines?.unmark();
      this.lines = own;
      this.composer.shown(`${name} ${ply ? `after ${ply}` : "before the first ply"}`.trim());
    };
    const showPart = () => {
      this.board.show(men);
      this.board.markLast(undefined);
      this.board.draw([]);
      showing();
    };
    list.addEventListener("focus", () => (this.lines = own));
    this.lines ??= own;
    const label = name && (fen ? button(name, showPart, { class: "link" }) : name);
    const heading = html(
      "h3",
      {},
      label,
      " ",
      html("b", { class: `mark ${mark}` }, mark),
      " ",
      html("span", {}, fen ? first : capitalised(spoken(first))),
    );
    return html(
      "div",
      { class: "card" },
      heading,
      ...others.map((text) => html("p", { class: "muted" }, capitalised(spoken(text)))),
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
