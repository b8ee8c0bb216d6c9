// The library: no work is lost to another document, to another tab, to a reload or to an upgrade.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT, User, until } from "./support.js";

const FILE = '[White "Ann"]\n\n1. e4 2. e5 d5 *\n\n[White "Bob"]\n\n1. d4 *\n';
const NEW_GAME = "New game, Italian progressive";

test("a game outlives whatever takes its place, and only Delete loses it", async (t) => {
  const user = await User.analysing(t);
  await user.type("a3");
  await user.sees(".moves", "1 a3");
  await user.press("New game");
  await user.sees(".notices", /is kept in the library/);
  await user.type("b3");
  await user.sees(".moves", "1 b3");
  await user.follow("analyse", { rules: "scottish", plies: "c2c3" });
  await user.reload();
  await user.sees(".moves", "1 c3");
  assert.deepEqual(await user.documents(), [NEW_GAME, NEW_GAME, "Scottish progressive game"]);

  await user.press("Library");
  await user.page.locator(".documents li", { hasText: "a3" }).getByLabel("Name").fill("Mine");
  await user.keys("Enter");
  await user.screenshot("library");
  await user.press("Done");
  await user.inLibrary("Mine", "Open");
  await user.sees(".name", "Mine");
  await user.sees(".moves", "1 a3");
  await user.inLibrary("Mine", "Close");
  await user.sees(".moves", "");
  user.page.once("dialog", (question) => question.accept());
  await user.inLibrary(/b3/, "Delete");
  await until(() => user.documents(), ["Mine", "Scottish progressive game"]);
});

test("a file keeps the changes to each of its games, is saved whole, and is reverted", async (t) => {
  const user = await User.analysing(t);
  const menu = user.view.getByLabel("The games of the file");
  await user.choose("club.pgn", FILE);
  await user.type("exd5");
  await user.sees(".moves .now", "exd5");
  await menu.selectOption({ index: 1 });
  await user.sees("#game-name", "Bob");
  await user.type("d5");
  await user.sees(".moves .now", "d5");
  await user.press("New game");
  await user.choose("club.pgn", FILE);
  await menu.selectOption({ index: 0 });
  await user.sees(".moves .now", "exd5");
  const { name, bytes } = await user.downloaded("Save PGN");
  assert.equal(name, "club.pgn");
  assert.match(String(bytes), /Ann.*3\. exd5 \*.*Bob.*2\. d5 \*/s);

  await user.inLibrary("club.pgn", "Revert");
  await user.sees(".moves", /^1 e4 2 e5 ?d5$/);
  await user.inLibrary("club.pgn (before reverting)", "Open");
  await user.sees(".moves .now", "exd5");
});

test("problems outlive a file that is opened, and games against the engine outlive Start", async (t) => {
  const user = await User.at(t, "#compose", { args: ["--threads", "1"] });
  await user.paste("BeginProblem\nForsyth k7/8/1K6/8/8/8/8/7R\nStipulation #1\nEndProblem");
  await user.field("author").fill("Me");
  await user.choose("collection.olv", readFileSync(`${ROOT}docs/collection.olv`));
  await user.sees(".standing", /Forsberg/);
  await user.goTo("Play");
  await user.type("h3");
  await user.sees(".moves", /^1 h3/);
  await user.press("Start");
  await user.sees(".moves", "");
  await user.reload();
  await user.inLibrary(/h3/, "Open");
  await user.sees(".moves", /^1 h3/);
  await user.inLibrary("Pasted problems", "Open");
  await user.sees(".standing", "#1 (2 + 1) Me");
});

test("two tabs follow each other, and keep both versions if they cannot", async (t) => {
  const first = await User.analysing(t);
  await first.type("e4");
  await until(() => first.documents(), [NEW_GAME]);
  const second = await first.inNewTab("#analyse");
  await second.type("e5");
  await first.sees(".moves .now", "e5");

  // This tab hears nothing from the others, as if it had been asleep.
  const deaf = await first.inNewTab(
    "#analyse",
    () => (BroadcastChannel.prototype.addEventListener = () => {}),
  );
  await deaf.sees(".moves .now", "e5");
  await first.type("d5");
  await second.sees(".moves .now", "d5");
  await deaf.type("Nf6");
  await deaf.sees(".notices", /Another tab has changed this too/);
  for (const user of [first, deaf]) await user.reload();
  await first.sees(".moves", /^1 e4 2 e5 ?d5$/);
  await deaf.sees(".moves", /^1 e4 2 e5 ?Nf6$/);
  assert.deepEqual(await first.documents(), [NEW_GAME, `${NEW_GAME} (another tab)`]);
});

test("an edit that the database has not taken when the page closes is not lost", async (t) => {
  const user = await User.at(t, "#compose");
  await user.page.evaluate(() => {
    const author = document.querySelector("[data-field=author]");
    // No write can get as far as the database before the page is gone.
    IDBObjectStore.prototype.get = () => new EventTarget();
    author.value = "At the last moment";
    author.dispatchEvent(new Event("input"));
  });
  await user.reload();
  await user.sees(".standing", /At the last moment/);
});

test("what release 2 left in the browser opens, and so do its links", async (t) => {
  const { storage, links } = JSON.parse(readFileSync(`${ROOT}tests/stored/board-2.json`, "utf8"));
  const user = await User.at(t, "#compose", { args: ["--threads", "1"] });
  await user.page.evaluate((kept) => {
    for (const place of [sessionStorage, localStorage]) (place.clear(), Object.assign(place, kept));
  }, storage);
  for (let visit = 0; visit < 2; visit += 1) {
    await user.reload();
    const names = ["Earlier file of games", "Earlier game against the engine", "First", "collection.olv"];
    assert.deepEqual(await user.documents(), names);
  }
  await user.sees(".problems", /^1\* h#2 A new name .* 6\* #1/);
  await user.goTo("Puzzles");
  await user.sees("#about-puzzle", /You have solved 1\./);
  await user.sees(".moves .now", "Qxf2#");
  await user.goTo("Play");
  await user.sees("#match", /^Scottish .* beginner/);
  await user.sees(".moves", /^1 a3 2 /);
  await user.goTo("Analyse");
  await user.sees(".moves", /a3\?\? 3 d4 4 Bc5/);
  await user.sees(".decisive", /lost the game/);
  await user.inLibrary("Earlier file of games", "Open");
  await user.view.getByLabel("The games of the file").selectOption({ index: 1 });
  await user.sees(".variation", /c5 ?cxd4/);

  await user.paste(`http://127.0.0.1:7007/${links.game}`);
  await user.sees(".moves", /^1 e4 2 e5 ?d5 3 d4$/);
  await user.page.goto(user.server.url + links.problem);
  await user.sees(".cards", /^sound .*Rg8#/);
});
