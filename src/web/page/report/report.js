// The pages of `--html`. Each card's diagram becomes a board when it comes into view.

import { Board } from "../shared/board.js";
import { button, find, html } from "../shared/dom.js";
import { Lines } from "../shared/lines.js";
import { writeMen } from "../shared/men.js";
import { copy } from "../shared/notices.js";
import { learnShapes } from "../shared/shapes.js";
import { stepButtons, stepOfKey } from "../shared/steps.js";

/** @import { StepKind } from "../shared/steps.js" */

/** @type {Map<Element, (kind: StepKind) => void>} */
const steppers = new Map();

/**
 * What steps through a card.
 * @param {Element} card
 */
function stepperOf(card) {
  const known = steppers.get(card);
  if (known) return known;
  const [diagram, list] = [find(card, "figure svg", SVGSVGElement), find(card, "ol", HTMLOListElement)];
  const names = [...diagram.querySelectorAll("[data-man]")].map((man) =>
    String(man.getAttribute("data-man")),
  );
  const [men, board] = [new Map(names.map((name) => [name.slice(1), name[0]])), new Board()];
  const lines = list.querySelector("li") && new Lines(list, men, board);
  /** @param {StepKind} kind */
  const step = (kind) => {
    if (kind === "flip") return board.flip();
    list.closest("details")?.setAttribute("open", "");
    lines?.step(kind);
  };
  // The diagram has a whole FEN. After a ply the page knows only where the men stand.
  const fen = () =>
    [card.getAttribute("data-fen") ?? "", writeMen(board.men)].find((it) =>
      it.startsWith(writeMen(board.men)),
    );
  const copier = button("FEN", () => copy(String(fen()), "The FEN is copied."), {
    "aria-label": "Copy the FEN",
  });
  diagram.replaceWith(board.element, html("div", { class: "steps" }, ...stepButtons(step), copier));
  board.show(men);
  const critical = lines?.lines[Number(card.getAttribute("data-open") ?? NaN)];
  if (critical) lines?.go(critical, 0);
  steppers.set(card, step);
  return step;
}

learnShapes(find(document, "#men", HTMLElement));
const watcher = new IntersectionObserver(
  (entries) => entries.forEach((it) => it.isIntersecting && stepperOf(it.target)),
  {
    rootMargin: "100%",
  },
);
for (const card of document.querySelectorAll("section")) watcher.observe(card);

document.addEventListener("keydown", (event) => {
  const [kind, focused] = [
    stepOfKey(event),
    event.target instanceof Element && event.target.closest("section"),
  ];
  // With no card in focus the keys that scroll still do, and the other two serve the first card.
  const card = focused || (kind === "on" || kind === "back" ? document.querySelector("section") : null);
  if (!kind || !card) return;
  stepperOf(card)(kind);
  event.preventDefault();
});
