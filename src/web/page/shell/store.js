// Settings and small things that outlive a reload. Each tab has its own, and a new tab starts from the last that any
// tab kept. The user's games and problems are in the library.

/** @typedef {"own" | "shared"} Scope What only this tab sees, or what all tabs do. */

const PREFIX = "seriatim-1:";

/**
 * A browser may have no room, or forbid storage. The page then works on, and remembers nothing.
 * @template Result
 * @param {Scope | undefined} scope With none, both are used, and the tab's own first.
 * @param {(storage: Storage) => Result} use
 */
function withStorage(scope, use) {
  try {
    const storages = scope
      ? [scope === "own" ? sessionStorage : localStorage]
      : [sessionStorage, localStorage];
    return storages.map(use);
  } catch {
    return [];
  }
}

/** @type {(name: string, value: unknown, scope?: Scope) => void} */
export const keep = (name, value, scope) =>
  void withStorage(scope, (storage) => storage.setItem(PREFIX + name, JSON.stringify(value)));

/** @type {(name: string, scope?: Scope) => any} What was kept, or null. */
export const recall = (name, scope) =>
  withStorage(scope, (storage) => JSON.parse(storage.getItem(PREFIX + name) ?? "null")).find(
    (it) => it !== null,
  ) ?? null;

/** @type {(name: string, scope: Scope) => void} */
export const forget = (name, scope) =>
  void withStorage(scope, (storage) => storage.removeItem(PREFIX + name));

/**
 * What all tabs share under the names that start so.
 * @param {string} start
 * @returns {[string, any][]}
 */
export function keptUnder(start) {
  const keys = withStorage("shared", Object.keys)
    .flat()
    .filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => key.slice(PREFIX.length)).map((name) => [name, recall(name, "shared")]);
}
