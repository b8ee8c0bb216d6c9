// The page as a whole: its views, their addresses, and the keys.

import { AnalyseView } from "../views/analyse/analyse.js";
import { ask, connection, watchServer } from "./api.js";
import { BLANK, Collection, fingerprint } from "../views/compose/collection.js";
import { ComposeView } from "../views/compose/compose.js";
import { bind, find } from "../shared/dom.js";
import { makeExamples } from "./examples.js";
import { gameOfLink } from "./export.js";
import { loadTree, newGame } from "../game/game-board.js";
import { capitalised, messageOf, notify } from "../shared/notices.js";
import { Opener } from "./open.js";
import { PlayView } from "../views/play/play.js";
import { PuzzlesView } from "../views/puzzles/puzzles.js";
import { learnShapes } from "../shared/shapes.js";
import { keep, recall } from "./store.js";
import { Tree } from "../game/tree.js";

/** @import { Game, Start, View } from "./types.js" */

// Whatever a button asks for and is refused ends here.
addEventListener("unhandledrejection", (event) => notify(`${capitalised(messageOf(event.reason))}.`, true));

const [root, gone] = [document.documentElement, find(document, "#gone", HTMLElement)];
const theme = recall("theme");
if (theme) root.dataset.theme = theme;
connection.addEventListener("gone", () => (gone.hidden = false));

/** @type {[Start, Tree, Collection]} */
const [start, initial, collection] = await Promise.all([
  ask("start"),
  loadTree(newGame("italian")),
  Collection.recall(),
]);
learnShapes(new DOMParser().parseFromString(start.men, "image/svg+xml"));

const blank = () => Tree.restore(initial.toJSON());
const section = (/** @type {string} */ name) => find(document, `[data-view=${name}]`, HTMLElement);
const analyse = new AnalyseView(section("analyse"), start.words, blank());
const compose = new ComposeView(section("compose"), collection);
const puzzles = new PuzzlesView(section("puzzles"), start.words, blank(), (game) => analyseGame(game));
const play = new PlayView(section("play"), start.words, blank(), async (game) => {
  await analyseGame(game);
  await analyse.mistakes.analyse();
});

/** @type {Record<string, View>} */
const views = { analyse, play, puzzles, compose };
let shown = "";

/** @param {string} name */
function show(name) {
  history.replaceState(null, "", `#${name}`);
  if (name === shown) return;
  views[shown]?.leave();
  shown = name;
  keep("view", name);
  for (const each of Object.keys(views)) {
    section(each).hidden = each !== name;
    find(document, `nav [href="#${each}"]`, HTMLElement).ariaCurrent = each === name ? "page" : null;
  }
  document.title = `${capitalised(name)} · seriatim`;
  views[name].enter();
}

/** @param {Game} game */
async function analyseGame(game) {
  await analyse.load(game);
  show("analyse");
}

/** A link's fields are taken once, and then leave the address, so that a reload keeps the work done since. */
async function followAddress() {
  const [name, query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query);
  try {
    if (name === "analyse" && query) await analyse.load(gameOfLink(fields));
    if (name === "compose" && query)
      compose.add(Object.fromEntries([...fields].filter(([field]) => Object.hasOwn(BLANK, field))));
  } catch (error) {
    notify(`The link cannot be opened: ${messageOf(error)}.`, true);
  }
  show([name, recall("view")].find((known) => Object.hasOwn(views, known)) ?? "analyse");
}

const opener = new Opener(start, {
  async show(file, { games, collection: problems }) {
    if (games.length) await analyse.open(games);
    if (problems) await compose.open(file, problems);
    show(problems && (!games.length || shown === "compose") ? "compose" : "analyse");
  },
  diagram(board) {
    if (shown === "compose") compose.add({ board: board.replaceAll("S", "N").replaceAll("s", "n") });
    return shown === "compose";
  },
  rules: () => analyse.game.tree.game.rules,
});

const [examples, keys] = [makeExamples(), find(document, "#keys", HTMLDialogElement)];
bind(keys, { close: () => keys.close() });
bind(section("analyse"), {
  async puzzles() {
    show("puzzles");
    await puzzles.make(analyse.game.tree.gameTo(analyse.game.tree.end()));
  },
});
bind(find(document, "header", HTMLElement), {
  open: () => opener.ask(),
  examples: () => examples.showModal(),
  keys: () => keys.showModal(),
  theme() {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    keep("theme", root.dataset.theme);
  },
});

document.addEventListener("keydown", (event) => {
  const field =
    event.target instanceof Element
      ? event.target.closest("input:not([type=checkbox]), textarea, select, dialog")
      : null;
  // An empty field for plies has no use for the keys that step.
  const isIdle =
    field instanceof HTMLInputElement && field.form && !field.value && /^(Arrow|Home|End)/.test(event.key);
  if (field && !isIdle) return;
  if (event.key === "?") keys.showModal();
  else if (views[shown]?.key(event)) event.preventDefault();
});

connection.addEventListener("back", () => {
  gone.hidden = true;
  views[shown]?.enter();
});
addEventListener("hashchange", followAddress);
watchServer();

const [isFirstVisit, isLink] = [!recall("view"), location.hash.includes("?")];
await followAddress();
const named = start.file && (await fingerprint(start.file));
if (start.file && !isLink && named !== recall("named", true)) {
  const { name } = start.file;
  await opener
    .read(start.file, start.rules)
    .catch((error) => notify(`${name} cannot be opened: ${messageOf(error)}.`, true));
} else if (isFirstVisit && !isLink) {
  examples.showModal();
}
keep("named", named);
root.dataset.ready = "";
