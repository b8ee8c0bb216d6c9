// What needs the engine: advice, the analysis of a game, play and puzzles.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SERVER_ONLY, User, until } from "./support.js";

const ONE_THREAD = { args: ["--threads", "1"] };

/** Black can mate in series 4. */
const CARELESS = "e2e4 e7e5 d7d5 e4d5 b1c3 a2a3";

test("a mate, a threat and advice come unasked, and never for an earlier position", async (t) => {
  const user = await User.at(t, "#analyse", ONE_THREAD);
  await user.follow("analyse", { rules: "italian", plies: CARELESS });
  await user.sees(".finding", "Black has a mate in this series.");
  assert.deepEqual(await user.view.locator(".arrows text").allTextContents(), ["1", "2", "3", "4"]);

  await user.keys("ArrowLeft");
  assert.doesNotMatch(await user.text("#advice"), /Black has/);
  await user.sees(".findings", /^No mate in this series\. Threat of mate: .*#$/);
  await user.sees(".candidates", /No mate in the next series/);
  await user.keys("ArrowRight");
  await user.view.locator(".candidates button", { hasText: "wins" }).first().click();
  await user.sees(".standing", "Black wins Mate, 0-1");
  await until(user.server.searches, 0);
});

test("a late answer to an old question is not shown", SERVER_ONLY, async (t) => {
  const user = await User.at(t, "#analyse", ONE_THREAD);
  let release = null;
  await user.page.route("**/api/search/advice", async (route) => {
    if (route.request().postDataJSON().game.plies.length < 6) return route.continue();
    const response = await route.fetch();
    await new Promise((resolve) => (release = resolve));
    await route.fulfill({ response }).catch(() => {});
  });
  // These rules have no opening book, so the first move takes thought.
  await user.follow("analyse", { rules: "italian,no-en-passant", plies: CARELESS });
  await until(() => release !== null, true);
  await user.keys("Home");
  await user.sees(".finding", "No mate in this series.");
  await user.press("Stop");
  await user.sees(".thought", /Think longer/);
  release();
  await until(user.server.searches, 0);
  assert.doesNotMatch(await user.text("#advice"), /has a mate|Qxf2/);
});

test("analysing a game marks its mistakes, and opens at the turn that lost it", async (t) => {
  const user = await User.at(t);
  await user.page.getByRole("switch", { name: "Advice" }).uncheck();
  await user.paste("1. e4 2. e5 d5 3. exd5 Nc3 a3 4. Bc5 Qh4 e4 Qxf2#");
  await user.sees(".standing", /Black wins/);
  await user.press("Analyse the game");
  await user.sees(
    ".decisive",
    /^Series 3, White: exd5 Nc3 a3 lost the game It allows a mate: .* The way out was/,
  );
  await user.sees(".standing", /^Series 3: White .* 3 plies left/);
  await user.sees(".moves", /a3\?\?/);
  await user.view.locator(".decisive button").last().click();
  await user.sees(".variation", /^3 /);
  assert.doesNotMatch(await user.text(".mistakes"), /has changed/);
  await user.page.getByRole("switch", { name: "Advice" }).check();
  await user.sees(".finding", "No mate in this series.");
  await user.screenshot("mistakes");
});

test("the mistakes follow the game, and leave the board to a user who is typing", async (t) => {
  const user = await User.analysing(t, ONE_THREAD);
  const fen = "6k1/5ppp/8/8/8/8/r4PPP/6K1 w - -";
  await user.follow("analyse", { rules: "scottish", fen, series: 1, plies: "g1h1 a2a1" });
  await user.view.getByPlaceholder("Type plies").fill("e");
  await user.press("Analyse the game");
  await user.sees(".decisive", /lost the game/);
  await user.sees(".moves .now", "Ra1#");
  await user.view.getByRole("button", { name: "Kh1??" }).click();
  await user.press("Delete");
  await user.sees(".mistakes", /^The game has changed since/);
  assert.equal(await user.text(".decisive"), "");
  await user.press("Undo");
  await user.sees(".decisive", /lost the game/);
});

test("the engine is played, with a hint and a take-back", async (t) => {
  const user = await User.at(t, "#play", ONE_THREAD);
  await user.view.getByLabel("Game", { exact: true }).selectOption("scottish");
  await user.view.getByLabel("Your colour").selectOption("black");
  await user.view.getByLabel("The engine's strength").selectOption("beginner");
  await user.press("Start");
  await user.sees(".standing", /^Series 2: Black/);
  const men = await user.men();
  await user.press("Hint");
  await user.sees(".words", /^Hint: \S+ \S+$/);
  const [, first, second] = (await user.text(".words")).split(" ");
  await user.type(first);
  await user.sees(".words", `Hint: ${second}`);
  await user.press("Take back");
  // Whenever the page says that it is the user's turn, the board must say so too.
  await user.view.evaluate((view) => {
    const text = (selector) => view.querySelector(selector).textContent;
    const check = () =>
      /your turn/.test(text(".words")) && /^Series 3/.test(text(".standing")) && (view.dataset.early = "yes");
    new MutationObserver(check).observe(view, { childList: true, subtree: true });
  });
  // After this White has no mate, whatever his first ply was.
  await user.type("e6 Qe7");
  await user.sees(".standing", /^Series 4: Black/);
  assert.equal(await user.view.getAttribute("data-early"), null);
  await user.reload();
  await user.sees("#match", "Scottish progressive: you are Black, against beginner strength");
  await user.keys("Home");
  await user.tap("a2");
  await user.sees(".refusal", /earlier position/);
  await user.press("Take back");
  await user.sees(".standing", /^Series 2: Black .* 2 plies left/);
  assert.equal(await user.men(), men);
});

test("a puzzle is solved by any mate, and not by another series", async (t) => {
  const user = await User.at(t, "#analyse", ONE_THREAD);
  await user.follow("analyse", { rules: "italian", plies: CARELESS });
  await user.press("As puzzles");
  await user.sees("#task", "Black to mate in series 4");
  await user.type("a6 a5 a4");
  await user.sees(".standing", /1 ply left/);
  await user.press("Hint");
  await user.sees(".words", /no mate from here/);
  await user.type("h6");
  await user.sees(".words", "That is no mate. Try again.");
  for (const mate of ["Qf6 Bc5 h5 Qxf2", "a6 Bc5 Qh4 Qxf2"]) {
    await user.press("Try again");
    await user.type(mate);
    await user.sees(".words", /^Solved/);
  }
  await user.sees("#about-puzzle", /You have solved 1\./);

  await user.view.getByLabel("Game", { exact: true }).selectOption("scottish");
  await user.sees("#about-puzzle", /^Scottish/);
  await user.press("Solution");
  await user.sees(".standing", /wins Mate/);
  await user.reload();
  await user.sees(".words", /no longer counts/);
  await user.sees("#about-puzzle", /You have solved 1\./);

  // The same puzzle, met again in another tab, counts no second time.
  const other = await user.inNewTab("#analyse");
  await other.press("As puzzles");
  await other.sees("#about-puzzle", /^Italian/);
  await other.type("a6 Bc5 Qh4 Qxf2");
  await other.sees(".words", /^Solved/);
  await other.sees("#about-puzzle", /You have solved 1\./);
});

test("the next puzzle has the difficulty that is chosen, and is no repeat", async (t) => {
  const user = await User.analysing(t, ONE_THREAD);
  const puzzle = (rook, grade) => ({
    game: { rules: "italian", fen: `7k/8/6K1/8/8/8/8/${rook} w - - 0 1`, series: 1, plies: [] },
    turns: 1,
    solution: { uci: [], text: "" },
    grade,
  });
  const [first, second, third] = [puzzle("R7", "hard"), puzzle("1R6", "easy"), puzzle("2R5", "hard")];
  const kept = JSON.stringify({ puzzle: first, plies: [], waiting: [first, second, third] });
  await user.page.evaluate((it) => sessionStorage.setItem("seriatim-1:puzzle", it), kept);
  await user.reload();
  await user.goTo("Puzzles");
  await until(() => user.men(), "Kg6 Ra1 kh8");
  await user.view.getByLabel("Difficulty").selectOption("hard");
  await until(() => user.men(), "Kg6 Rc1 kh8");
});

test("in Fibonacci chess the engine defends a puzzle", async (t) => {
  const user = await User.at(t, "#analyse", ONE_THREAD);
  await user.follow("analyse", { rules: "fibonacci", fen: "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 15" });
  await user.press("As puzzles");
  await user.sees("#task", "White to mate within 3 plies");
  await user.type("Ra6");
  await user.sees(".standing", /^Move 16: White/);
  await user.type((await user.men()).includes("pa6") ? "b7" : "Rxa7");
  await user.sees(".words", /^Solved/);
  await user.press("Solution");
  await user.sees(".words", /^A solution is \S*Ra6 \S+ \S+#$/);
});

test("the engine can be asked again after its search has failed", async (t) => {
  const user = await User.at(t, "#play", ONE_THREAD);
  // The page is given a match whose strength the solver refuses.
  const match = { rules: "italian", match: { color: "black", strength: "none", seed: 1 } };
  await user.page.evaluate((it) => sessionStorage.setItem("seriatim-1:match", JSON.stringify(it)), match);
  await user.reload();
  await user.page.getByRole("button", { name: "Let the engine move" }).waitFor();
  await user.view.getByLabel("The engine's strength").selectOption("beginner");
  await user.press("Start");
  await user.sees(".words", "It is your turn.");
});
