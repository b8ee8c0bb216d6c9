// Which document each view has open, kept in step with the database and with other tabs.

import { adopt, randomId, readStored, shelf } from "./database.js";
import { OpenDocument, newStored } from "./document.js";
import { messageOf, notify } from "../shared/notices.js";
import { keep, recall } from "../shell/store.js";

/** @import { Kind } from "./database.js" */

/**
 * A view that shows one document at a time, and saves it.
 * @typedef {object} Holder
 * @property {OpenDocument | null} document
 * @property {HTMLElement} title It shows the document's name.
 * @property {() => OpenDocument} blank
 * @property {(document: OpenDocument, isUpdate: boolean) => Promise<() => void>} prepare
 *   Gives the function that shows it. An update is a newer version of the document that is on show.
 */

export class Library {
  constructor() {
    /** @type {Map<Kind, Holder>} */
    this.holders = new Map();
    /** @type {Map<Kind, OpenDocument>} The last that was asked for, which alone may be shown. */
    this.wanted = new Map();
    shelf.addEventListener("change", () => this.sync());
    shelf.addEventListener("foreign", () => document.hidden || this.sync());
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
  }

  /**
   * Gives a view the document that it had last.
   * @param {Kind} kind
   * @param {Holder} holder
   */
  async start(kind, holder) {
    this.holders.set(kind, holder);
    const id = recall(`open:${kind}`);
    try {
      if (id && (await this.open(id))) return;
    } catch (error) {
      notify(`The last document cannot be opened: ${messageOf(error)}.`, true);
    }
    await this.close(kind);
  }

  /** @param {OpenDocument} next */
  async show(next, isUpdate = false) {
    const { kind, id, name } = next.stored;
    const holder = /** @type {Holder} */ (this.holders.get(kind));
    const before = holder.document;
    this.wanted.set(kind, next);
    const display = await holder.prepare(next, isUpdate).catch((error) => {
      if (before && this.wanted.get(kind) === next) this.wanted.set(kind, before);
      throw error;
    });
    if (this.wanted.get(kind) !== next) return;
    [holder.document, holder.title.textContent] = [next, name];
    keep(`open:${kind}`, id);
    display();
    if (before?.stored.changes && before.stored.id !== id && !isUpdate)
      notify(`“${before.stored.name}” is kept in the library.`);
  }

  /**
   * Gives the document's kind, unless it is gone.
   * @param {string} id
   */
  async open(id) {
    const found = await OpenDocument.read(id);
    if (found) await this.show(found);
    return found?.stored.kind;
  }

  /** @param {Kind} kind */
  async close(kind) {
    const holder = this.holders.get(kind);
    if (holder) await this.show(holder.blank());
  }

  /**
   * Opens a file, a link or a text as a document. The same file again brings back the changes that were made to it.
   * Anything else opens as it is.
   * @param {Kind} kind
   * @param {string} name
   * @param {unknown} original
   */
  async add(kind, name, original, isFile = false) {
    const stored = { ...newStored(kind, name), origin: name, revision: randomId() };
    const found = await adopt(stored, original, (known) => isFile || !known.changes).then(
      OpenDocument.read,
      // With no database it can still be shown, and the first edit says that it is not kept.
      () => undefined,
    );
    if (found && !isFile) found.stored.bookmark = null;
    await this.show(found ?? new OpenDocument({ ...stored, revision: "" }, original));
    if (found?.stored.changes) notify(`${name} has your changes from before. The library can revert them.`);
  }

  /** Brings each view's document up to date, unless it has an edit of its own on the way. */
  sync() {
    return Promise.all([...this.holders].map(([kind, holder]) => this.update(kind, holder)));
  }

  /**
   * @param {Kind} kind
   * @param {Holder} holder
   */
  async update(kind, holder) {
    const held = holder.document;
    if (!held?.base) return;
    const [{ id }, { base }] = [held.stored, held];
    const stored = await readStored(id);
    if (held.isUnsaved || held.base !== base || this.wanted.get(kind) !== held) return;
    if (!stored) return this.show(holder.blank(), true);
    if (stored.revision !== base) return this.show(new OpenDocument(stored, held.original), true);
    held.stored.name = holder.title.textContent = stored.name;
    if (recall(`open:${kind}`, "own") !== id) keep(`open:${kind}`, id);
  }
}
