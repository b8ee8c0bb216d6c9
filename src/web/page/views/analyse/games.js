// The games of one document: those that were opened, and the user's changes to them.

import { gameTitle } from "./tags.js";
import { newGame } from "../../game/game-board.js";
import { Tree } from "../../game/tree.js";
import { ask } from "../../shell/api.js";
import { download } from "../../shell/export.js";
import { withExtension } from "../../shell/files.js";
import { recall } from "../../shell/store.js";

/** @import { OpenDocument } from "../../library/document.js" */
/** @import { GameRecord, OpenedGame } from "../../shell/types.js" */

/** The rules of a new game: those of the last one. */
export const usualRules = () => recall("rules") ?? "italian";

export class Games {
  /** @param {OpenDocument | null} document Its original is `{games}`, and its changes are records by place. */
  constructor(document = null) {
    this.document = document;
    /** @type {OpenedGame[]} */
    this.opened = document?.original?.games ?? [
      { record: Tree.recordOf(newGame(usualRules())), illegal: null },
    ];
    /** @type {Record<number, GameRecord>} */
    this.changed = { ...document?.stored.changes };
  }

  get changes() {
    return Object.keys(this.changed).length ? this.changed : null;
  }

  /** @param {number} place */
  record(place) {
    return this.changed[place] ?? this.opened[place].record;
  }

  /** @param {number} place */
  title(place) {
    return `${place + 1}. ${gameTitle(this.record(place).tags) || "Game"}${place in this.changed ? " *" : ""}`;
  }

  /** @param {number} place */
  async tree(place) {
    return Tree.restore(await ask("show", this.record(place)));
  }

  /** Downloads them all as one file of PGN. */
  async download() {
    const texts = [];
    for (const place of this.opened.keys()) texts.push((await ask("pgn", this.record(place))).pgn);
    download(withExtension(this.document?.stored.name ?? "game", "pgn"), texts.join(""));
  }
}
