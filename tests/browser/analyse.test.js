// The Analyse view: making plies, the tree, and taking work in and out.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { FOLDER, SERVER_ONLY, User, serve, until } from "./support.js";

test("plies are dragged, tapped, typed and keyed, and a refusal says why", async (t) => {
  const user = await User.analysing(t);
  await user.sees(".standing", "Series 1: White A white man moves, 1 ply left");
  await user.drag("e2", "e4");
  await user.sees(".standing", "Series 2: Black A black man moves, 2 plies left");
  await user.tap("g1");
  await user.sees(".refusal", "A black man moves now.");
  await user.tap("g8", "e7");
  assert.deepEqual(await user.marked("target"), ["e5", "e6"]);
  await user.tap("e4");
  await user.sees(".refusal", /the black pawn on e7 cannot reach e4/);
  await user.tap("e7", "e5");
  await user.type("d5 Bb5");
  await user.sees(".refusal", /only the last ply of a series may give check/);
  await user.type("hello");
  await user.sees(".refusal", /is no ply|there is no ply/i);

  await user.square("e2").focus();
  await user.keys("ArrowUp", "ArrowUp", "Enter");
  assert.equal(await user.square("d5").getAttribute("aria-label"), "d5, black pawn, legal target");
  await user.keys("ArrowUp", "ArrowLeft", "Enter");
  await user.sees(".moves", /^1 e4 2 e5 ?d5 3 exd5$/);
});

test("the special plies of every family of games work", async (t) => {
  const user = await User.analysing(t);
  await user.follow("analyse", { rules: "scottish", fen: "k7/2p4p/8/1P6/8/8/p7/4K2R b K -", series: 4 });
  await user.type("c5 h6 h5 h4");
  await user.sees(".standing", /Series 5/);
  await user.drag("b5", "c6");
  await user.drag("e1", "h1");
  await user.tap("c6", "c7");
  await user.sees(".standing", /2 plies left/);
  await user.tap("c7", "c8");
  await user.screenshot("promotion");
  await user.page.getByRole("dialog").getByLabel("white rook").click();
  await user.sees(".standing", "Series 6: Black A black man moves, in check, 6 plies left");
  assert.equal(await user.men(), "Kg1 Rc8 Rf1 ka8 pa2 ph4");

  await user.follow("analyse", { rules: "english", plies: "e2e4 e7e5" });
  assert.deepEqual(await user.marked("moved"), ["e5"]);
  await user.follow("analyse", { rules: "english", plies: "e2e4 d7d5" });
  await user.drag("d5", "e4");
  await user.sees(".refusal", /has moved in this round/);

  await user.follow("analyse", { rules: "poc", plies: "f2f3 e7e5" });
  await user.sees(".standing", "Series 2: Black Black moves a white man, 1 ply left");
  await user.type("g4 Qh4");
  await user.sees(".standing", "Black wins Mate, 0-1");

  await user.view.getByLabel("Game", { exact: true }).selectOption("fibonacci");
  await user.keys("Escape");
  await user.sees(".moves", /^1 f3 ?e5 2 g4 ?Qh4#$/);
  await user.press("To the start");
  await user.sees(".standing", "Move 1: Black chooses Black moves a white man");
  await user.follow("analyse", { rules: "forced-captures-a" });
  await user.press("Skip this ply");
  await user.sees(".standing", "Move 1: White chooses White moves a black man");

  await user.follow("analyse", { rules: "losing", plies: "e2e4 d7d5" });
  await user.drag("a7", "a6");
  await user.sees(".refusal", /a capture is compulsory/);
});

test("variations are stepped through, undone, exported, and kept across a reload", async (t) => {
  const user = await User.analysing(t);
  await user.type("e4 e5 d5");
  await user.sees(".moves .now", "d5");
  await user.keys("ArrowLeft");
  await user.type("Nf6");
  await user.sees(".variation", /Nf6/);
  await user.keys("ArrowUp");
  await user.sees(".moves .now", "d5");
  await user.keys("ArrowDown");
  await user.press("Main line");
  await user.sees(".variation", /d5/);
  await user.press("Delete");
  await user.sees(".variation", "");
  await user.keys("Control+z", "f");
  await user.reload();
  await user.sees(".moves .now", "Nf6");
  assert.equal(await user.view.locator("[data-square]").first().getAttribute("data-square"), "h1");

  const pgn = String((await user.downloaded("Save PGN")).bytes);
  assert.match(pgn, /\[Rules "italian"\]\n\n1\. e4 2\. e5 Nf6 \(2\.\.\. d5\) \*\n\n$/);
  assert.match(String((await user.downloaded("Save SVG")).bytes), /^<svg .*data-man="nf6"/);
  const [fen, link, men] = [await user.copied("Copy FEN"), await user.copied("Copy link"), await user.men()];
  assert.equal(fen, "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 3");
  for (const reopen of [() => user.paste(pgn), () => user.paste(fen), () => user.page.goto(link)]) {
    await user.press("New game");
    await user.sees(".standing", /Series 1/);
    await reopen();
    await user.sees(".standing", /Series 3: White/);
    assert.equal(await user.men(), men);
  }
  await user.paste("1. e4 {best} (1. d4 2. d5 (2. c5 cxd4)) 2. e5 Nf6 (2. a6 a5) 3. d4 (Ke3)");
  await user.sees(".moves", /^1 e4 ?best 1 d4 2 d5 2 c5 ?cxd4 2 e5 ?Nf6 2 a6 ?a5 3 d4 ?\(Ke3\)$/);
  await user.sees(".notices", /no legal start of a variation/);
});

test("a file of games is opened, bad text is explained, and names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const games = `[White "${name}"]\n1. e4 2. e5 f6 3. Qh5+ 4. g6\n\n[White "B"]\n1. d4 2. Ke3\n`;
  writeFileSync(`${FOLDER}/games.pgn`, games);
  const user = await User.analysing(t, { args: [`${FOLDER}/games.pgn`] });
  await user.sees("#game-name", name);
  assert.equal(await user.view.getByLabel("Game", { exact: true }).inputValue(), "scottish");
  assert.equal(await user.view.locator("img").count(), 0);
  await user.view.getByLabel("The games of the file").selectOption({ index: 1 });
  await user.sees(".notices", /line 5: B: “Ke3” in series 2 is illegal/);
  await user.reload();
  await user.sees("#game-name", "B");
  await user.paste("8/8/8/8/8/8/8/7X w - - 0 3");
  await user.sees("dialog .refusal", /“X” in rank 1 is not a man/);
});

test("the page says when the server has gone, and goes on when it is back", SERVER_ONLY, async (t) => {
  const user = await User.analysing(t);
  const men = await user.men();
  await user.server.stop();
  await user.page.locator("#gone").waitFor();
  await user.drag("e2", "e4");
  await user.sees(".refusal", "The server does not answer.");
  assert.equal(await user.men(), men);
  await serve(t, [], new URL(user.server.url).port);
  await until(() => user.page.locator("#gone").isVisible(), false);
  await user.drag("e2", "e4");
  await user.sees(".standing", /Series 2/);
});
