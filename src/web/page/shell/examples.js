// What a first visit is offered.

import { Board } from "../shared/board.js";
import { bind, button, fill, find, html } from "../shared/dom.js";
import { linkTo } from "./export.js";
import { INITIAL_ARRAY, afterPly, readMen } from "../shared/men.js";

/** @type {{title: string, about: string, view: string, fields: Record<string, string>, picture?: string}[]} */
const EXAMPLES = [
  {
    title: "Find the mate",
    about: "Italian progressive: White has left Black a mate in four plies.",
    view: "analyse",
    fields: { rules: "italian", plies: "e2e4 e7e5 d7d5 e4d5 b1c3 a2a3" },
  },
  {
    title: "Move both colours",
    about: "P.O.C.: in series 4 Black plays two white men and two black.",
    view: "analyse",
    fields: { rules: "poc", plies: "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5" },
  },
  {
    title: "Play the engine",
    about: "Any of the games, at five strengths, with hints.",
    view: "play",
    fields: {},
  },
  {
    title: "Solve puzzles",
    about: "Mates from games that the engine has just played.",
    view: "puzzles",
    fields: {},
    picture: "r2k1b1r/ppp2ppp/8/3R4/2B5/2N5/PPP2PPP/4K1NR",
  },
  {
    title: "Five twins",
    about: "Henry Forsberg's helpmate, with each black man on a6.",
    view: "compose",
    fields: {
      author: "Henry Forsberg",
      board: "8/8/q7/8/1R4K1/k2N4/8/8",
      stipulation: "h#2",
      twins: ["Ra6", "Ba6", "Sa6", "Pa6"].map((man) => `Add black ${man}`).join("\n"),
    },
  },
  {
    title: "Mend a cook",
    about: "Sam Loyd's helpmate without its bishop on h2.",
    view: "compose",
    fields: {
      author: "Sam Loyd",
      board: "6R1/7q/8/5k2/5B2/8/5Kb1/8",
      stipulation: "h#3",
      solution: "1.Kf6 Ra8 2.Kg7 Bb8 3.Kh8 Be5#",
    },
  },
];

/** Gives the dialog of the examples. Each is a link to the page itself. */
export function makeExamples() {
  const dialog = find(document, "#examples", HTMLDialogElement);
  const cards = EXAMPLES.map(({ title, about, view, fields, picture }) => {
    const board = new Board();
    board.show(
      (fields.plies?.split(" ") ?? []).reduce(afterPly, readMen(picture ?? fields.board ?? INITIAL_ARRAY)),
    );
    board.element.ariaHidden = "true";
    return button([board.element, html("span", {}, html("b", {}, title), html("small", {}, about))], () => {
      dialog.close();
      location.href = linkTo(view, fields);
    });
  });
  fill(find(dialog, ".examples", HTMLElement), ...cards);
  bind(dialog, { close: () => dialog.close() });
  return dialog;
}
