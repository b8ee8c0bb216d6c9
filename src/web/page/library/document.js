// A document while a view has it open. It is saved each time that it changes.

import { randomId, readOriginal, readStored, shelf, write } from "./database.js";
import { messageOf, notify } from "../shared/notices.js";
import { forget, keep, keptUnder } from "../shell/store.js";

/** @import { Kind, Stored, Write } from "./database.js" */

const UNSAVED = "unsaved:";

/** @type {Set<OpenDocument>} Those with an edit that the database does not have yet. */
const unsaved = new Set();

/** @type {Set<OpenDocument>} Those that are being written, if only for a new bookmark. */
const writing = new Set();

/** @type {Promise<boolean> | undefined} */
let persistence;

// The database may not finish a write while the page closes. The browser's simple storage does.
addEventListener("pagehide", () => {
  for (const { stored, base, original } of new Set([...unsaved, ...writing]))
    keep(UNSAVED + stored.writer, { stored, base, original: base ? undefined : original }, "shared");
});
addEventListener(
  "beforeunload",
  (event) => [...unsaved].some((it) => it.hasFailed) && event.preventDefault(),
);

/** Stores the edits that pages left as they closed. */
export async function recoverUnsaved() {
  for (const [name, request] of keptUnder(UNSAVED)) {
    await write(request);
    forget(name, "shared");
  }
}

/**
 * @param {Kind} kind
 * @param {string} name
 * @returns {Stored}
 */
export function newStored(kind, name) {
  const empty = { summary: "", origin: null, changes: null, bookmark: null, revision: "", writer: "" };
  return { id: randomId(), kind, name, time: Date.now(), ...empty };
}

export class OpenDocument {
  /**
   * A new one is not stored until it is edited.
   * @param {Stored} stored
   * @param {any} original
   */
  constructor(stored, original = null) {
    this.stored = { ...stored, writer: randomId() };
    this.original = original;
    /** The revision that the database had when this tab last read or wrote it. It is empty if there was none. */
    this.base = stored.revision;
    /** As JSON, to tell an edit from a save that changes nothing. */
    this.texts = { changes: JSON.stringify(stored.changes), bookmark: JSON.stringify(stored.bookmark) };
    this.hasFailed = false;
  }

  /** @param {string} id */
  static async read(id) {
    const stored = await readStored(id);
    return stored && new OpenDocument(stored, await readOriginal(id));
  }

  get isUnsaved() {
    return unsaved.has(this);
  }

  /** @param {Pick<Stored, "changes" | "bookmark" | "summary">} work */
  save({ changes, bookmark, summary }) {
    const texts = { changes: JSON.stringify(changes), bookmark: JSON.stringify(bookmark) };
    const isEdit = texts.changes !== this.texts.changes;
    if (!isEdit && texts.bookmark === this.texts.bookmark && summary === this.stored.summary) return;
    this.texts = texts;
    // The view goes on changing its own objects, so these are copies.
    this.stored = {
      ...this.stored,
      summary,
      changes: JSON.parse(texts.changes),
      bookmark: JSON.parse(texts.bookmark),
    };
    if (isEdit) {
      Object.assign(this.stored, { revision: randomId(), time: Date.now() });
      unsaved.add(this);
      // Without this the browser may drop the library when it wants the room.
      persistence ??= navigator.storage?.persist().catch(() => false);
    }
    if (this.stored.revision && !writing.has(this)) this.flush();
  }

  /** Writes until the database has the latest. */
  async flush() {
    writing.add(this);
    try {
      for (let sent = null; sent !== this.stored;) {
        /** @type {Write} */
        const request = { stored: (sent = this.stored), base: this.base, original: this.original };
        const { id, name, revision } = await write(request);
        if (id !== sent.id)
          notify(`Another tab has changed this too. This tab's version is kept as “${name}”.`, true);
        Object.assign(this.stored, { id, name });
        this.base = revision;
      }
      this.hasFailed = false;
      unsaved.delete(this);
      forget(UNSAVED + this.stored.writer, "shared");
      shelf.dispatchEvent(new Event("change"));
    } catch (error) {
      if (!this.hasFailed && this.isUnsaved)
        notify(`The browser would not store your work, so save it as a file. ${messageOf(error)}`, true);
      this.hasFailed = true;
    }
    writing.delete(this);
  }
}
