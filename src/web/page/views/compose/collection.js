// The composer's problems: those of a file, his changes to them, and the ones that he has added.

import { ask } from "../../shell/api.js";
import { download } from "../../shell/export.js";
import { keep, recall } from "../../shell/store.js";

/** @import { Draft, NamedFile, Opened, OpenedCollection } from "../../shell/types.js" */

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
 * Tells one file from another.
 * @param {NamedFile} file
 */
export async function fingerprint({ name, bytes }) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${name}\n${bytes}`));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

export class Collection {
  /**
   * @param {NamedFile | null} file
   * @param {string} id The file's fingerprint.
   * @param {OpenedCollection["problems"]} problems The file's own.
   */
  constructor(file = null, id = "", problems = []) {
    this.file = file;
    this.id = id;
    this.problems = problems;
    /** @type {Record<number, Draft>} By place. Those past the file's own are added. */
    this.drafts = {};
    /** @type {Record<number, string>} The verdicts that are known. */
    this.marks = {};
    this.place = 0;
    /** The drafts as they were last downloaded. */
    this.saved = "{}";
  }

  /** The collection that was kept. If its file was not, the changed problems stand alone. */
  static async recall() {
    /** @type {[Pick<Collection, "id" | "drafts" | "marks" | "place" | "saved"> | null, NamedFile | null]} */
    const [work, file] = [recall("compose"), recall("collection")];
    if (work?.id && file && (await fingerprint(file)) === work.id) {
      /** @type {Opened | null} */
      const opened = await ask("open", { bytes: file.bytes }).catch(() => null);
      if (opened) return Object.assign(new Collection(file, work.id, opened.collection?.problems), work);
    }
    return Object.assign(new Collection(), work?.id ? { drafts: { ...Object.values(work.drafts) } } : work);
  }

  keep() {
    const { id, drafts, marks, place, saved } = this;
    keep("compose", { id, drafts, marks, place, saved });
  }

  get length() {
    return Math.max(this.problems.length, ...Object.keys(this.drafts).map((place) => Number(place) + 1));
  }

  get isUnsaved() {
    return JSON.stringify(this.drafts) !== this.saved;
  }

  /** @returns {Draft} */
  draft(place = this.place) {
    return this.drafts[place] ?? this.problems.at(place)?.draft ?? { ...BLANK, name: String(place + 1) };
  }

  /** The word of a problem that was not understood, for which it cannot be changed. */
  refusal(place = this.place) {
    return this.problems.at(place)?.refusal ?? null;
  }

  /**
   * Changes the current problem.
   * @param {Partial<Draft>} changes
   */
  change(changes) {
    const { place } = this;
    this.drafts[place] = { ...this.draft(), ...changes };
    if (JSON.stringify(this.drafts[place]) === JSON.stringify(this.problems.at(place)?.draft))
      delete this.drafts[place];
    delete this.marks[place];
  }

  /** Takes out the current problem, which is an added one. Those after it move up. */
  remove() {
    const last = this.length - 1;
    for (let place = this.place; place < last; place += 1) {
      this.drafts[place] = { ...this.drafts[place + 1], name: String(place + 1) };
      delete this.marks[place];
    }
    delete this.drafts[last];
    delete this.marks[last];
    this.place = Math.max(Math.min(this.place, last - 1), 0);
  }

  /** Downloads the file with its changes. An added problem with no men is left out. */
  async save() {
    const [entries, own, saved] = [
      Object.entries(this.drafts),
      this.problems.length,
      JSON.stringify(this.drafts),
    ];
    const changed = Object.fromEntries(entries.filter(([place]) => Number(place) < own));
    const added = entries
      .filter(([place, { board }]) => Number(place) >= own && board !== BLANK.board)
      .map(([, draft]) => draft);
    const { bytes } = await ask("save", { bytes: this.file?.bytes, changed, added });
    download(
      this.file?.name ?? "problems.olv",
      Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)),
    );
    this.saved = saved;
  }
}
