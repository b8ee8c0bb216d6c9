// The page as a whole: its views, their addresses, and the keys.

import { ask, connection, watchServer } from "./api.js";
import { makeExamples } from "./examples.js";
import { gameOfLink } from "./export.js";
import { fingerprint } from "./files.js";
import { Opener } from "./open.js";
import { keep, recall } from "./store.js";
import { sentence, spoken } from "./wording.js";
import { loadTree, newGame } from "../game/game-board.js";
import { Tree } from "../game/tree.js";
import { RulesDialog } from "../help/rules.js";
import { LibraryDialog } from "../library/dialog.js";
import { recoverUnsaved } from "../library/document.js";
import { Library } from "../library/library.js";
import { moveRelease2 } from "../library/release-2.js";
import { bind, find } from "../shared/dom.js";
import { capitalised, notify } from "../shared/notices.js";
import { learnShapes } from "../shared/shapes.js";
import { AnalyseView } from "../views/analyse/analyse.js";
import { ComposeView } from "../views/compose/compose.js";
import { PlayView } from "../views/play/play.js";
import { PuzzlesView } from "../views/puzzles/puzzles.js";

/** @import { Game, Start, View } from "./types.js" */

/** The view of each kind of document. */
const VIEW_OF = { games: "analyse", match: "play", problems: "compose" };

// Whatever a button asks for and is refused ends here.
addEventListener("unhandledrejection", (event) => notify(sentence(event.reason), true));

const [root, gone] = [document.documentElement, find(document, "#gone", HTMLElement)];
const theme = recall("theme");
if (theme) root.dataset.theme = theme;
connection.addEventListener("gone", () => (gone.hidden = false));

/** @type {[Start, Tree]} */
const [start, initial] = await Promise.all([ask("start"), loadTree(newGame("italian"))]);
learnShapes(new DOMParser().parseFromString(start.men, "image/svg+xml"));
await Promise.allSettled([moveRelease2(), recoverUnsaved()]);

const library = new Library();
const blank = () => Tree.restore(initial.toJSON());
const section = (/** @type {string} */ name) => find(document, `[data-view=${name}]`, HTMLElement);
const analyse = new AnalyseView(section("analyse"), start.words, blank(), library);
const compose = new ComposeView(section("compose"), library);
const puzzles = new PuzzlesView(section("puzzles"), start.words, blank(), (game) => analyseGame(game));
const play = new PlayView(section("play"), start.words, blank(), library, async (game, tags) => {
  await analyseGame(game, tags);
  await analyse.mistakes.analyse();
});
await Promise.all([
  library.start("games", analyse),
  library.start("match", play),
  library.start("problems", compose),
]);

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
  scrollTo(0, 0);
  views[name].enter();
}

/**
 * @param {Game} game
 * @param {Record<string, string>} [tags]
 */
async function analyseGame(game, tags) {
  await analyse.load(game, tags);
  show("analyse");
}

/** A link's fields are taken once, and then leave the address, so that a reload keeps the work done since. */
async function followAddress() {
  const [name, query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query);
  try {
    if (name === "analyse" && query) await analyse.load(gameOfLink(fields));
    if (name === "compose" && query) await compose.openLink(fields);
  } catch (error) {
    notify(`The link cannot be opened: ${spoken(error)}.`, true);
  }
  show([name, recall("view")].find((known) => Object.hasOwn(views, known)) ?? "analyse");
}

const opener = new Opener(start, {
  async show(file, { games, collection: problems }, isFile) {
    if (games.length) await analyse.open(games, isFile ? file.name : undefined);
    if (problems) await compose.open(file, problems, isFile);
    show(problems && (!games.length || shown === "compose") ? "compose" : "analyse");
  },
  diagram(board) {
    if (shown === "compose") compose.paste(board.replaceAll("S", "N").replaceAll("s", "n"));
    return shown === "compose";
  },
  reply: async (text, bytes) => shown === "analyse" && analyse.takeReply(text, bytes),
  rules: () => analyse.game.tree.game.rules,
});

const [examples, keys] = [makeExamples(), find(document, "#keys", HTMLDialogElement)];
const [documents, lessons] = [
  new LibraryDialog(library, (kind) => show(VIEW_OF[kind])),
  new RulesDialog(start.words),
];
document.addEventListener("rules", (event) => event instanceof CustomEvent && lessons.show(event.detail));
bind(keys, { close: () => keys.close() });
bind(section("analyse"), {
  async puzzles() {
    show("puzzles");
    await puzzles.poseFrom(analyse.game.tree.gameTo(analyse.game.tree.end()));
  },
});
bind(find(document, "header", HTMLElement), {
  open: () => opener.ask(),
  library: () => documents.show(),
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
if (start.file && !isLink && named !== recall("named", "own")) {
  const { name } = start.file;
  await opener
    .read(start.file, start.rules)
    .catch((error) => notify(`${name} cannot be opened: ${spoken(error)}.`, true));
} else if (isFirstVisit && !isLink) {
  examples.showModal();
}
keep("named", named, "own");
root.dataset.ready = "";
