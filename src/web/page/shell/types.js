// What the server sends and takes. It holds no code.

/** @typedef {{message: string, id: string | null, line: number | null, column: number | null}} Refusal */
/** @typedef {"white" | "black"} Color */

/**
 * A game: where it starts, and its plies in UCI. With no `fen` it starts from the initial array.
 * @typedef {{rules: string, fen: string | null, series: number | null, plies: string[]}} Game
 */

/**
 * A game with its tags, comments and variations: a saved tree without the texts and positions of its nodes.
 * @typedef {{game: Game, tags: Record<string, string>, nodes: object[]}} GameRecord
 */

/**
 * @typedef {object} Position
 * @property {string} fen
 * @property {number | null} series Null in the Fibonacci games.
 * @property {Color} chooser The player who chooses the next ply.
 * @property {Color} mover The colour of the man that moves.
 * @property {number} played The plies of this turn so far.
 * @property {number} left
 * @property {string} legal The legal plies in UCI, joined by spaces.
 * @property {string | null} check The square of a king in check.
 * @property {string[]} moved In English play, the men that have moved in this round.
 * @property {string[]} shielded
 * @property {"1-0" | "0-1" | "1/2-1/2" | "*"} result
 * @property {string | null} [note] What the ten-turn rule says, if it comes into question.
 * @property {boolean} [alternates] The colours alternate at every ply.
 * @property {boolean} [italianMate] Each parry would give check.
 * @property {boolean} [hasMate] The game is won by mate.
 */

/** @typedef {{uci: string, text: string, position: Position}} Step */
/** @typedef {{start: Position, steps: Step[], refusal: string | null, rest: string}} Played `rest` is the text that was not played. */
/** @typedef {{uci: string[], text: string}} Line */

/**
 * @typedef {object} Candidate
 * @property {string[]} uci
 * @property {string} text
 * @property {"wins" | "safe" | "draws" | "loses" | "unknown"} outlook All but the last are proved.
 * @property {number | null} depth How many turns the outlook speaks of, counting this one.
 * @property {string} words The outlook in words.
 * @property {number} score In pawns, for the chooser. It is a judgement.
 * @property {Line | null} reply
 */

/**
 * @typedef {object} Advice
 * @property {Candidate[]} candidates
 * @property {"solved" | "none" | "unknown"} mate
 * @property {Line & {wins: boolean} | null} threat
 * @property {boolean} lost
 */

/**
 * What analysis finds wrong with a turn, which is the game's plies from `first` up to `end`.
 * @typedef {object} Mistake
 * @property {number} first
 * @property {number} end
 * @property {string} name
 * @property {Color} player
 * @property {string} text
 * @property {boolean} isDecisive It lost the game.
 * @property {{line: Line, turns: number} | null} missed
 * @property {{line: Line, turns: number} | null} allowed
 * @property {Line | null} better
 */

/**
 * A win within so many `turns`, of which `solution` is the first.
 * @typedef {{game: Game, turns: number, solution: Line, grade: string, isUnique: boolean}} Puzzle
 */

/** @typedef {"name" | "source" | "author" | "board" | "stipulation" | "options" | "twins" | "solutions" | "solution"} DraftField */
/** @typedef {Record<DraftField, string> & {award?: string}} Draft */

/**
 * The verdict on a twin, a set play or a duplex.
 * @typedef {object} PartVerdict
 * @property {string} name
 * @property {string} mark
 * @property {string} solution The text of its solutions, if it is sound.
 * @property {boolean} isFinal Its search was not cut short.
 * @property {boolean} hasMorePlay Some line is not followed to its end.
 */

/**
 * A line of a card. It is played from the diagram, or from the end of the line at the place `from`.
 * @typedef {{line: Line, from: number | null, depth: number, before: string, after: string}} CardLine
 */

/** @typedef {{name: string, mark: string, texts: string[], fen: string | null, lines: CardLine[]}} Card */
/** @typedef {{record: GameRecord, illegal: Refusal | null}} OpenedGame */

/** @typedef {{problems: {draft: Draft, refusal: string | null}[], converted: string | null}} OpenedCollection */
/** @typedef {{games: OpenedGame[], collection: OpenedCollection | null, faults: Refusal[]}} Opened */

/** @typedef {{name: string, bytes: string}} NamedFile Its bytes are in Base64. */
/** @typedef {{name: string, summary: string}} RuleWord */
/** @typedef {{words: RuleWord[], men: string, file: NamedFile | null, rules: string | null, largestFile: number}} Start */
/** @typedef {{seconds: number, nodes: number, fraction: number, stage: string}} Progress */

/**
 * One of the page's tabs. It searches only between `enter` and `leave`.
 * @typedef {{enter(): void, leave(): void, key(event: KeyboardEvent): boolean}} View
 */

export {};
