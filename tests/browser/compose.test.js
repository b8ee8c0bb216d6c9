// The Compose view.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT, User, until } from "./support.js";

test("the verdict follows each change to the diagram, the stipulation and the twins", async (t) => {
  const user = await User.at(t, "#compose");
  await user.press("white king");
  await user.tap("h4", "g4");
  await user.press("black king");
  await user.tap("a3");
  await user.press("Move men");
  await user.view.getByRole("button", { name: "white rook" }).dragTo(user.square("b4"));
  await user.view.getByRole("button", { name: "black queen" }).dragTo(user.square("a5"));
  await user.drag("a5", "a6");
  await user.square("e2").focus();
  await user.keys("ArrowUp", "ArrowLeft", "N");
  await user.sees(".cards", /^sound 1 solution, 1 intended 1\.Qf6 [NS]c5 2\.Qb2 Ra4#/);

  await user.field("twins").fill("b) Add black Ra6\nRemove h1");
  await user.sees(".cards", /a\) sound .* b\) sound .* c\) refused The twin needs a man on h1/);
  await user.view.getByText("2.Rb3").click();
  assert.equal(await user.men(), "Kg4 Nd3 Rb1 ka3 rb3");
  await user.keys("ArrowRight");
  await user.sees(".standing", /b\) after Ra1#/);
  await user.press("Back to the diagram");
  await user.field("twins").fill("");

  const diagram = await user.men();
  await user.press("Shift left");
  await user.sees(".notices", /off the board/);
  await user.press("Shift right");
  assert.equal(await user.men(), "Kh4 Ne3 Rc4 kb3 qb6");
  await user.press("Undo");
  await user.press("Mirror left and right");
  assert.equal(await user.men(), "Kb4 Ne3 Rg4 kh3 qh6");
  await user.press("Mirror top and bottom");
  await user.press("Rotate clockwise");
  await user.press("Rotate clockwise");
  assert.equal(await user.men(), diagram);

  await user.field("stipulation").fill("h#");
  await user.sees(".cards", /^refused/);
  await user.field("stipulation").fill("h#3");
  await user.reload();
  await user.sees(".cards", /^short/);
  assert.equal(await user.men(), diagram);
});

test("a collection is judged, edited and saved with nothing else changed", async (t) => {
  const path = `${ROOT}docs/collection.olv`;
  const user = await User.at(t, "", { args: [path] });
  await user.sees(".problems .mark", "sound cooked sound refused sound");
  await user.view.locator(".problems button").nth(1).click();
  await user.sees(".cards", /^cooked .* intended: 1\.\.\.c8=R# .*cook: /);
  await user.screenshot("collection");
  await user.press("Remove men");
  await user.tap("h1");
  await user.field("author").fill("<b>Me</b>");
  await user.reload();
  await user.sees(".problems [aria-current]", /^2\* h#0\.5 <b>Me<\/b> cooked$/);

  await user.view.locator(".problems button").nth(3).click();
  await user.sees(".cards", /Circe/);
  await user.press("Clear the board");
  assert.equal(await user.men(), "Kb6 Rh1 ka8");

  const [before, { name, bytes }] = [readFileSync(path, "utf8").split("---"), await user.downloaded("Save")];
  const after = String(bytes).split("---");
  assert.equal(name, "collection.olv");
  assert.deepEqual(after.toSpliced(2, 1), before.toSpliced(2, 1));
  assert.match(after[2], /stipulation: h#0\.5\nsolution: 1\.\.\.c8=R#\nauthors:\n.*<b>Me<\/b>/);
  assert.doesNotMatch(after[2], /Rh1/);
});

test("a cooked problem is mended", async (t) => {
  const user = await User.at(t, "#compose");
  await user.follow("compose", { board: "k7/8/K7/8/8/8/8/6RR", stipulation: "#1" });
  await user.sees(".cards", /^cooked 2 keys/);
  await user.view.getByText("1.Rh8#").first().click();
  await user.press("Mend");
  await user.sees(".settings", /the chosen line is kept: 1\.Rh8#/);
  await user.screenshot("mending");
  await user.press("Remove g1");
  await user.sees(".cards", /^sound/);
  assert.equal(await user.men(), "Ka6 Rh1 ka8");
  assert.equal(await user.view.locator("#mend").isVisible(), false);
});

test("a long search shows progress, and ends when it is stopped, replaced or left", async (t) => {
  const user = await User.at(t, "#compose", { args: ["--threads", "1"] });
  const endless = { board: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", stipulation: "h=9.5" };
  await user.follow("compose", endless);
  await user.sees("#verdict .search", /\d s/);
  await user.press("Stop");
  await user.sees(".cards", /^unknown/);
  await user.press("Go on");
  await until(user.server.searches, 1);

  await user.field("stipulation").fill("h=10.5");
  await until(user.server.searches, 1);
  await user.field("stipulation").fill("h#1");
  await user.sees(".cards", /^unsolvable 0 solutions/);
  await until(user.server.searches, 0);
  assert.equal(await user.view.locator(".card").count(), 1);

  await user.field("stipulation").fill("h=9.5");
  await until(user.server.searches, 1);
  await user.page.close();
  await until(user.server.searches, 0);
});

test("a search shows its cooks as it runs, and the credits do not restart it", async (t) => {
  const user = await User.at(t, "#compose", { args: ["--threads", "1"] });
  // The shortest solutions are found at once, and the longest take for ever.
  await user.follow("compose", { board: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", stipulation: "h#9" });
  await user.sees(".cards", /^cooked \d+ solutions so far/);
  await user.press("Stop");
  await user.sees("#verdict > .search", "Stopped.");
  await user.field("author").fill("Somebody");
  await user.field("source").fill("Somewhere");
  assert.equal(await user.text("#verdict > .search"), "Stopped.");
});

test("the source and the solutions that were found are saved, and an unfinished twin blocks nothing", async (t) => {
  const user = await User.at(t, "#compose");
  await user.field("author").fill("Henry Forsberg");
  await user.field("source").fill("Revista de Şah, 1935");
  await user.field("twins").fill("Add black Ra6");
  await user.paste("8/8/q7/8/1R4K1/k2N4/8/8");
  await user.sees(".cards", /a\) sound .* b\) sound/);
  await user.paste("kbK5/pp6/1P6/8/8/8/8/R7");
  await user.field("twins").fill("");
  await user.field("stipulation").fill("#2");
  await user.sees(".problems .mark", "sound sound");
  await user.paste("k7/8/1K6/8/8/8/8/7R");
  await user.field("twins").fill("Move h1");
  const saved = String((await user.downloaded("Save")).bytes);
  assert.equal(saved.match(/Revista de Şah, 1935/g).length, 3);
  assert.match(saved, /a\) 1\.Qf6 [NS]c5 2\.Qb2 Ra4#.*b\) 1\.Rb6 .*1\.Ra6!.*1\.\.\.bxa6.*2\.b7#/s);

  await user.choose("saved.olv", saved);
  await user.sees(".problems .mark", "sound sound refused");
  await user.view.locator(".problems button").nth(2).click();
  await until(() => user.field("twins").inputValue(), "Move h1");
  await user.field("twins").fill("Move h1 g1");
  await user.sees(".cards", /a\) short .* b\) short/);
});

test("the play of a direct mate is shown whole, and stepped through", async (t) => {
  const user = await User.at(t, "#compose");
  // After the key both rooks threaten mate, and no defence stops both.
  await user.follow("compose", { board: "k7/8/2K5/8/8/2p5/8/3RR1n1", stipulation: "#2" });
  await user.sees(".cards", /1\.\.\.[NS]e2 2\.Rd8#/);
  await user.follow("compose", { board: "8/8/8/8/8/3K4/7R/k7", stipulation: "#3" });
  await user.sees(".cards", /3\.R\S+#/);
  await user.press("To the end");
  await user.sees(".standing", /after 3\.R\S+#/);
  // With several keys each is listed twice, and its play is under the second.
  await user.follow("compose", { board: "k7/8/2K5/8/8/8/2p5/6RR", stipulation: "#2" });
  await user.sees(".cards", /^cooked 3 keys, 1 intended/);
  for (let ply = 0; ply < 3; ply += 1) await user.press("Forward");
  await user.sees(".standing", /after 2\.R\S+#/);
  await user.follow("compose", { board: "8/8/8/8/3K4/8/7R/k7", stipulation: "#4" });
  await user.press("Follow the play further");
  await user.sees(".cards", /3\.\.\.K\S+ 4\.R\S+#/);
});

test("a mirror takes the twins and the solution along, and a selection stays in its problem", async (t) => {
  const user = await User.at(t, "#compose");
  await user.follow("compose", {
    board: "8/8/q7/8/1R4K1/k2N4/8/8",
    stipulation: "h#2",
    twins: "Add black Ra6\nMirror a1<-->h1",
    solution: "a) 1.Qf6 Sc5 2.Qb2 Ra4#\nb) 1.Rab6 Rb4-b1 2.Rb3 Ra1#\nc) 1.Qc6 Sf5 2.Qg2 Rh4#",
  });
  await user.press("Mirror left and right");
  assert.equal(await user.field("twins").inputValue(), "Add black Rh6\nMirror a1<-->h1");
  await user.press("Rotate clockwise");
  assert.equal(await user.field("twins").inputValue(), "Add black Rf1\nMirror a1<-->a8");
  assert.match(await user.field("solution").inputValue(), /b\) 1\.R1f2 Rd2-a2 /);
  await user.sees(".cards", /a\) sound .* b\) sound .* c\) sound/);

  await user.paste("k7/8/1K6/8/8/8/8/5R2");
  await user.tap("f1");
  await user.view.locator(".problems button").first().click();
  const men = await user.men();
  await user.tap("c1");
  assert.equal(await user.men(), men);
});

test("a long list fills its panel, and a problem that is not understood has no false count", async (t) => {
  const user = await User.at(t, "#compose");
  const problem = (men) => `---\nalgebraic:\n  white: [${men}]\n  black: [Ka8]\nstipulation: '#1'\n`;
  await user.choose("many.olv", problem("Kb6, XYd4, Rh1") + problem("Kb6, Rh1").repeat(19));
  await user.sees(".cards", /Refused/);
  assert.equal(await user.men(), "Kb6 Rh1 ka8");
  await user.sees(".standing", "#1");
  const [list, row] = [user.view.locator(".problems"), user.view.locator(".problems button").first()];
  assert.ok((await list.boundingBox()).height > 10 * (await row.boundingBox()).height);
});

test("Popeye itself reads what is saved", { skip: !process.env.POPEYE && "POPEYE is not set" }, async (t) => {
  const user = await User.at(t, "#compose");
  await user.choose(
    "mine.inp",
    "BeginProblem\nPieces White Kg4 Rb4 Sd3 Black Ka3 Qa5\nStipulation h#2\nEndProblem\n",
  );
  await user.drag("a5", "a6");
  await user.field("source").fill("A book");
  await user.field("twins").fill("Add black Ra6");
  await user.press("Mirror left and right");
  await user.sees(".cards", /a\) sound .* b\) sound/);
  const { bytes } = await user.downloaded("Save");
  const { stdout, stderr } = spawnSync(process.env.POPEYE, ["-maxmem", "16M"], {
    input: bytes,
    encoding: "utf8",
  });
  assert.doesNotMatch(stdout + stderr, /error/i);
  assert.match(stdout, /A book.*1\.Qh6-c6 Se3-f5 .*1\.Rh6-g6 Rg4-g1 /s);
});
