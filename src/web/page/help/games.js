// The rules of each game in a few lines, with an example.

/**
 * `plies` lead from the initial array to the example's position, and `line` is drawn on it as arrows.
 * @typedef {{rules: string[], plies: string, line: string, example: string}} Lesson
 */

const SERIES = "White plays one ply, Black two in a row, White three, and so on. Each such run is a series.";
const OWN_KING =
  "You never leave your own king in check. If you start in check, your first ply must parry it.";
const CHECK_ENDS = "A check ends your series at once, and its other plies are lost.";
const EN_PASSANT =
  "En passant is allowed only as the first ply of a series. A player with no legal ply is stalemated.";
const NO_CHECK = "There is no check and no castling. The king is an ordinary man, and a pawn may become one.";
const ORTHODOX =
  "The colours alternate and the men move as in ordinary chess. You lose if your own king is mated.";
const SWITCHES =
  "On the switch moves, 1, 2, 3, 5, 8, 13 and so on, each player chooses the ply of the other's colour.";

/** @type {(rule: string, example: string, plies?: string, line?: string) => Lesson} */
const fibonacci = (rule, example, plies = "", line = "f2f3 e7e5") => ({
  rules: [ORTHODOX, SWITCHES, rule],
  example,
  plies,
  line,
});

/** @type {Record<string, Lesson>} By rule word. */
export const LESSONS = {
  italian: {
    rules: [
      SERIES,
      "Only the last ply of a series may give check. An earlier check is illegal.",
      OWN_KING,
      "So a parry may not give check. If every parry would, you are mated: that is an Italian mate.",
      EN_PASSANT,
    ],
    plies: "e2e4 e7e5 d7d5 e4d5 b1c3 a2a3",
    line: "f8c5 d8h4 e5e4 h4f2",
    example:
      "Black mates in series 4 with Bc5 Qh4 e4 Qxf2#. He spends a ply on e4, since only the fourth may check.",
  },
  scottish: {
    rules: [SERIES, `${CHECK_ENDS} So a mate may come at any ply.`, OWN_KING, EN_PASSANT],
    plies: "e2e4 e7e5 d7d5 e4d5 b1c3 a2a3",
    line: "f8c5 d8h4 h4f2",
    example: "Black has four plies, and needs only three: Bc5 Qh4 Qxf2#.",
  },
  english: {
    rules: [
      SERIES,
      "Within a series, a man may move again only when every other man has moved or cannot move. The board hatches those that have moved.",
      CHECK_ENDS,
      OWN_KING,
    ],
    plies: "e2e4",
    line: "d7d5 g8f6",
    example: "After d5, Black may not play dxe4, since that pawn has moved. He can play Nf6.",
  },
  logical: {
    rules: [
      SERIES,
      "Pawns have no double step, so there is no en passant. There is no castling.",
      CHECK_ENDS,
      OWN_KING,
    ],
    plies: "e2e3",
    line: "e7e6 e6e5",
    example: "Black needs both his plies to bring a pawn to e5.",
  },
  losing: {
    rules: [
      SERIES,
      "At each ply you must capture if you can.",
      NO_CHECK,
      "You win as soon as you have no men, or no legal ply when one is due from you.",
    ],
    plies: "e2e4",
    line: "d7d5 d5e4",
    example: "If Black starts with d5, his second ply must be dxe4.",
  },
  "take-all": {
    rules: [
      SERIES,
      NO_CHECK,
      "You need not capture. You win by taking the last enemy man. A player with no legal ply draws.",
    ],
    plies: "e2e4 e7e5 a7a6",
    line: "d1h5 h5f7 f7e8",
    example: "White takes the king with Qh5 Qxf7 Qxe8, and the game goes on.",
  },
  poc: {
    rules: [
      `P.O.C. is Progressive Orthodox Chess. ${ORTHODOX}`,
      "But the players take the plies in series: White chooses one, Black the next two, White the next three, and so on. So each moves the men of both colours.",
      "A check does not end a series.",
    ],
    plies: "f2f3",
    line: "e7e5 g2g4",
    example:
      "In series 2 Black plays B:e5 for himself, and then W:g4 for White. White opens series 3 with a black man.",
  },
  fibonacci: fibonacci(
    "On the other moves each plays his own.",
    "On move 1 Black chooses f3 for White, and White chooses e5 for Black.",
  ),
  "one-switch": {
    ...fibonacci(
      "",
      "Black chooses f3 for White, and White chooses e5 for Black. From move 2 it is ordinary chess.",
    ),
    rules: [ORTHODOX, "On move 1 alone, each player chooses the ply of the other's colour."],
  },
  "double-trouble": fibonacci(
    "But on the second switch move Black chooses both plies, on the third White does, and so on in turn.",
    "Black chooses both plies of move 2, so here he wins with W:g4 B:Qh4#.",
    "f2f3 e7e5",
    "g2g4 d8h4",
  ),
  "no-forced-captures": fibonacci(
    "A man that you move for your opponent is shielded: you may not capture him until after your own colour's ply of the next move. The board rings him.",
    "Black chooses e4 for White, and White chooses d5 for Black. Each pawn is now shielded from the player who moved it.",
    "",
    "e2e4 d7d5",
  ),
  "forced-captures-a": fibonacci(
    "A ply that you choose for the other colour must be a capture. If there is none, the ply is skipped, unless that colour is in check: then its owner chooses.",
    "There is no capture on moves 1 to 3, so six plies are skipped. White opens on move 4.",
    "0000 0000 0000 0000 0000 0000",
    "e2e4",
  ),
  "forced-captures-b": fibonacci(
    "A ply that you choose for the other colour must be a capture. If there is none, its owner chooses the ply.",
    "After 1. e4 d5, Black chooses White's second ply, which must be exd5.",
    "e2e4 d7d5",
    "e4d5",
  ),
};
