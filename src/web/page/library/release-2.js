// Moving into the library what release 2 kept in the browser's simple storage: one slot for each view.

import { adopt, isSame, randomId } from "./database.js";
import { newStored } from "./document.js";
import { Tree } from "../game/tree.js";
import { ask } from "../shell/api.js";
import { fingerprint } from "../shell/files.js";
import { forget, keep, recall } from "../shell/store.js";
import { noteEarlierCount, noteOutcome } from "../views/puzzles/outcomes.js";

/** @import { Kind } from "./database.js" */
/** @import { Scope } from "../shell/store.js" */

/**
 * @param {Kind} kind
 * @param {string} name
 * @param {{original?: unknown, changes?: unknown, bookmark?: unknown}} work
 */
function store(kind, name, { original = null, changes = null, bookmark = null }) {
  const stored = { ...newStored(kind, name), origin: original ? name : null, revision: randomId() };
  return adopt({ ...stored, changes, bookmark }, original, (known) => isSame(known.changes, changes));
}

/**
 * A game's name becomes its event, and the sign that the analysis gave a ply becomes a mark.
 * @param {any} saved
 * @param {string | null} [name]
 */
function treeOf(saved, name) {
  const nodes = saved.nodes.map((/** @type {any} */ node) => ({ ...node, marks: node.sign && [node.sign] }));
  return Tree.restore({ ...saved, nodes, tags: name ? { Event: name } : {} });
}

/** @param {any} opened A game of a file. `score` is its text, if that has variations. */
async function gameOf({ name, game, illegal, score }) {
  const tree = Tree.recordOf(game, name ? { Event: name } : {});
  const whole = score && (await ask("show", { ...tree, nodes: [{}], score }).catch(() => null));
  return { record: whole ? treeOf(whole, name).record() : tree, illegal: illegal && { message: illegal } };
}

/** @type {Record<string, (kept: any, storage: Scope) => Promise<unknown>>} What becomes of each slot. */
const SLOTS = {
  async games(games) {
    const converted = [];
    for (const game of games.length > 1 ? games : []) converted.push(await gameOf(game));
    if (converted.length) await store("games", "Earlier file of games", { original: { games: converted } });
  },

  async analyse({ tree: saved, name, findings, wantsAdvice, isFlipped }) {
    const tree = treeOf(saved, name);
    keep("advice", wantsAdvice);
    keep("rules", tree.game.rules);
    if (!tree.root.children.length && !tree.game.fen) return;
    const original = { games: [{ record: tree.record(), illegal: null }] };
    const bookmark = { place: 0, plies: tree.gameTo().plies, isFlipped, findings };
    keep("open:games", await store("games", name || "Earlier game", { original, bookmark }));
  },

  async play({ tree: saved, match }) {
    const tree = treeOf(saved);
    keep("match", { rules: tree.game.rules, match });
    const changes = { game: tree.gameTo(tree.end(tree.root)), match };
    if (changes.game.plies.length)
      keep("open:match", await store("match", "Earlier game against the engine", { changes }));
  },

  async puzzles({ tree, progress: { puzzles, solved, counts } }) {
    noteEarlierCount(solved);
    if (!puzzles.length) return;
    if (!counts) noteOutcome(puzzles[0], "spent");
    const plies = treeOf(tree)
      .path()
      .map(({ uci }) => uci);
    keep("puzzle", { puzzle: puzzles[0], plies, waiting: puzzles.slice(1) });
  },

  async compose({ id, drafts, place }, storage) {
    const kept = recall("collection", storage);
    const file = id && kept && (await fingerprint(kept)) === id ? kept : null;
    // The drafts of a file that is gone stand alone.
    const changes = file ? drafts : { ...Object.values(drafts) };
    const { problems = [] } = (file && (await ask("open", { bytes: file.bytes })).collection) ?? {};
    // A draft's source could not be edited, and had the award in it.
    for (const [own, { draft }] of problems.entries())
      if (changes[own]) Object.assign(changes[own], { source: draft.source, award: draft.award });
    const isChanged = Object.keys(changes).length > 0;
    const work = {
      original: file && { file },
      changes: isChanged ? changes : null,
      bookmark: { place: file ? place : 0 },
    };
    if (file || isChanged)
      keep("open:problems", await store("problems", file?.name ?? "Earlier problems", work));
    forget("collection", storage);
  },
};

/** A tab's own slots may differ from the last that any tab wrote, so both are moved. A slot that fails stays. */
export async function moveRelease2() {
  for (const storage of /** @type {Scope[]} */ (["shared", "own"])) {
    for (const [name, move] of Object.entries(SLOTS)) {
      const kept = recall(name, storage);
      if (kept) await move(kept, storage).then(() => forget(name, storage), reportError);
    }
  }
}
