// The browser's database of documents. Each has its own record, so work on one never writes over another.

/** @typedef {"games" | "match" | "problems"} Kind The view that shows it: Analyse, Play or Compose. */

/**
 * A document is an original, which never changes, and the user's changes to it. The original may be a large file,
 * so it is stored apart. Each view defines the form of its originals, changes and bookmarks.
 * @typedef {object} Stored
 * @property {string} id
 * @property {Kind} kind
 * @property {string} name
 * @property {string} summary A few words that tell it from others in the list.
 * @property {string | null} origin The name under which its original was opened, if it has one.
 * @property {any} changes Null if there are none.
 * @property {any} bookmark Where the user was, and what the solver had found. To lose it is to lose no work.
 * @property {number} time When it last changed.
 * @property {string} revision It is new after each edit.
 * @property {string} writer Who wrote the record last.
 */

/**
 * A document to be stored. `base` is the revision that it was made from, and it is an edit if its own is another.
 * @typedef {{stored: Stored, base: string, original?: unknown}} Write
 */

/** It has a `change` event when this tab has changed the database, and `foreign` when another has. */
export const shelf = new EventTarget();

const otherTabs = new BroadcastChannel("seriatim");
otherTabs.addEventListener("message", () => shelf.dispatchEvent(new Event("foreign")));

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {(one: unknown, other: unknown) => boolean} */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function connect() {
  const request = indexedDB.open("seriatim", 1);
  request.addEventListener("upgradeneeded", () => {
    request.result.createObjectStore("documents", { keyPath: "id" });
    request.result.createObjectStore("originals");
  });
  return answer(request);
}

/**
 * Does some work on the two stores, with no other tab writing in between.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(documents: IDBObjectStore, originals: IDBObjectStore) => Promise<Result>} work
 */
async function transact(mode, work) {
  const transaction = (await (database ??= connect())).transaction(["documents", "originals"], mode);
  const done = new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
  const stores = [transaction.objectStore("documents"), transaction.objectStore("originals")];
  const [result] = await Promise.all([work(stores[0], stores[1]), done]);
  if (mode === "readwrite") {
    otherTabs.postMessage(null);
    shelf.dispatchEvent(new Event("change"));
  }
  return result;
}

/**
 * The newest first.
 * @returns {Promise<Stored[]>}
 */
export async function listStored() {
  const all = await transact("readonly", (documents) => answer(documents.getAll()));
  return all.sort((one, other) => other.time - one.time);
}

/**
 * @param {string} id
 * @returns {Promise<Stored | undefined>}
 */
export const readStored = (id) => transact("readonly", (documents) => answer(documents.get(id)));

/** @param {string} id */
export const readOriginal = (id) => transact("readonly", (_, originals) => answer(originals.get(id)));

/**
 * Stores a document, and gives its record. If another tab has edited it since `base`, this version becomes a new
 * document. An edit brings back a document that was deleted, and a new bookmark does not.
 * @param {Write} request
 */
export function write({ stored, base, original }) {
  return transact("readwrite", async (documents, originals) => {
    /** @type {Stored | undefined} */
    const old = await answer(documents.get(stored.id));
    const isOvertaken = old && old.revision !== base && old.writer !== stored.writer;
    if (stored.revision === base && (isOvertaken || !old)) return stored;
    const written = { ...stored, name: old?.name ?? stored.name };
    if (isOvertaken && !isSame(old.changes, stored.changes))
      Object.assign(written, { id: randomId(), name: `${old.name} (another tab)` });
    if (written.id !== old?.id)
      originals.put(original ?? (await answer(originals.get(stored.id))), written.id);
    documents.put(written);
    return written;
  });
}

/**
 * Stores a new document, unless one with the same original will do. Gives the id of either.
 * @param {Stored} stored
 * @param {unknown} original
 * @param {(known: Stored) => boolean} willDo
 */
export function adopt(stored, original, willDo) {
  return transact("readwrite", async (documents, originals) => {
    /** @type {Stored[]} */
    const all = await answer(documents.getAll());
    const alike = all.filter((it) => it.kind === stored.kind && it.origin === stored.origin && willDo(it));
    for (const { id } of alike.sort((one, other) => other.time - one.time))
      if (isSame((await answer(originals.get(id))) ?? null, original)) return id;
    documents.put(stored);
    originals.put(original, stored.id);
    return stored.id;
  });
}

/** @type {(id: string, name: string) => Promise<void>} */
export const rename = (id, name) =>
  transact("readwrite", async (documents) => {
    const old = await answer(documents.get(id));
    if (old) documents.put({ ...old, name });
  });

/**
 * Takes a document back to its original. Its changes are kept as a document of their own.
 * @param {string} id
 */
export const revert = (id) =>
  transact("readwrite", async (documents, originals) => {
    const [old, copy] = [await answer(documents.get(id)), randomId()];
    if (!old?.changes) return;
    originals.put(await answer(originals.get(id)), copy);
    documents.put({ ...old, id: copy, name: `${old.name} (before reverting)` });
    documents.put({
      ...old,
      changes: null,
      bookmark: null,
      time: Date.now(),
      revision: randomId(),
      writer: "",
    });
  });

/** @param {string} id */
export const remove = (id) =>
  transact("readwrite", async (...stores) => stores.forEach((store) => store.delete(id)));
