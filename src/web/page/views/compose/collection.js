// The composer's problems: those of a file, his changes to them, and the ones that he has added.

import { isSame } from "../../library/database.js";
import { ask } from "../../shell/api.js";
import { download } from "../../shell/export.js";
import { bytesOf, withExtension } from "../../shell/files.js";

/** @import { OpenDocument } from "../../library/document.js" */
/** @import { Draft, NamedFile, OpenedCollection, Refusal } from "../../shell/types.js" */

/** @typedef {{file?: NamedFile, isPasted?: boolean, drafts?: Record<number, Draft>}} Original A file, or a link's problem. */

/**
 * What the solver has found of a problem. `solution` is the text of its solutions, if it is sound.
 * @typedef {{mark: string, solution: string}} Finding
 */

/** @type {Draft} */
export const BLANK = {
  name: "",
  source: "",
  author: "",
  board: "8/8/8/8/8/8/8/8",
  stipulation: "h#2",
  options: "",
  twins: "",
  solutions: "",
  solution: "",
};

/**
 * All that a verdict depends on.
 * @param {Draft} draft
 */
export const taskOf = ({ board, stipulation, options, twins, solutions, solution }) =>
  JSON.stringify([board, stipulation, options, twins, solutions, solution].map((text) => text.trim()));

export class Collection {
  /**
   * @param {OpenDocument | null} document Its changes are the drafts, and its bookmark is `{place, findings}`.
   * @param {OpenedCollection["problems"]} problems The file's own.
   */
  constructor(document = null, problems = []) {
    const { changes, bookmark } = document?.stored ?? {};
    this.document = document;
    /** @type {Original} */
    this.original = document?.original ?? {};
    this.problems = problems;
    /** @type {Record<number, Draft>} By place. Those past the file's own are added. */
    this.drafts = structuredClone(changes ?? this.firstDrafts);
    /** @type {Record<number, Finding>} By place. */
    this.findings = { ...bookmark?.findings };
    /** @type {number} */
    this.place = bookmark?.place ?? 0;
  }

  /** @param {OpenDocument} document */
  static async of(document) {
    const bytes = document.original?.file?.bytes;
    return new Collection(document, bytes ? (await ask("open", { bytes })).collection?.problems : []);
  }

  get isFile() {
    return Boolean(this.original.file && !this.original.isPasted);
  }

  get firstDrafts() {
    return this.original.drafts ?? {};
  }

  keep() {
    const [{ drafts, findings, place, length }, { stipulation, author }] = [this, this.draft()];
    const summary = length > 1 ? `${length} problems` : [stipulation, author].filter(Boolean).join(", ");
    const changes = isSame(drafts, this.firstDrafts) ? null : drafts;
    this.document?.save({ changes, bookmark: { place, findings }, summary });
  }

  get length() {
    return Math.max(this.problems.length, ...Object.keys(this.drafts).map((place) => Number(place) + 1));
  }

  /** @returns {Draft} */
  draft(place = this.place) {
    return this.drafts[place] ?? this.problems.at(place)?.draft ?? { ...BLANK, name: String(place + 1) };
  }

  /** The word of a problem that was not understood, for which it cannot be changed. */
  refusal(place = this.place) {
    return this.problems.at(place)?.refusal ?? null;
  }

  /** @param {Partial<Draft>} changes */
  change(changes, place = this.place) {
    const old = this.draft(place);
    this.drafts[place] = { ...old, ...changes };
    if (taskOf(this.drafts[place]) !== taskOf(old)) delete this.findings[place];
    if (isSame(this.drafts[place], this.problems.at(place)?.draft)) delete this.drafts[place];
  }

  /** Takes out the current problem, which is an added one. Those after it move up. */
  remove() {
    const last = this.length - 1;
    for (let place = this.place; place < last; place += 1) {
      this.drafts[place] = { ...this.drafts[place + 1], name: String(place + 1) };
      delete this.findings[place];
    }
    delete this.drafts[last];
    delete this.findings[last];
    this.place = Math.max(Math.min(this.place, last - 1), 0);
  }

  /**
   * The solution that was found, if the problem is sound and its composer has written none.
   * @param {number} place
   */
  unwritten(place) {
    return (!this.draft(place).solution.trim() && this.findings[place]?.solution) || "";
  }

  /**
   * Downloads the file with its changes, and gives what could not be written. An added problem with no men is left out.
   * @param {boolean} hasAllSolutions Whether a problem of the file that the user has not changed gets its solution too.
   * @returns {Promise<Refusal[]>}
   */
  async download(hasAllSolutions) {
    /** @type {{changed: Record<number, Draft>, added: Draft[]}} */
    const edits = { changed: {}, added: [] };
    for (let place = 0, { length } = this; place < length; place += 1) {
      const found = (hasAllSolutions || !this.isFile || place in this.drafts) && this.unwritten(place);
      const draft = found ? { ...this.draft(place), solution: found } : this.drafts[place];
      if (draft && place < this.problems.length) edits.changed[place] = draft;
      else if (draft && draft.board !== BLANK.board) edits.added.push(draft);
    }
    const { file } = this.original;
    const { bytes, faults } = await ask("save", { bytes: file?.bytes, ...edits });
    const extension = file?.name.match(/\.(\w+)$/)?.[1] ?? "olv";
    download(withExtension(this.document?.stored.name ?? "problems", extension), bytesOf(bytes));
    return faults;
  }
}
