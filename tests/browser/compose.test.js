// The Compose view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT, User, until } from "./support.js";

const field = (user, name) => user.view.locator(`[data-field=${name}]`);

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
  await user.sees(".cards", /^sound 1 solution, 1 intended 1\.Qf6 Nc5 2\.Qb2 Ra4#/);

  await field(user, "twins").fill("b) Add black Ra6\nRemove h1");
  await user.sees(".cards", /a\) sound .* b\) sound .* c\) refused The twin needs a man on h1/);
  await user.view.getByText("2.Rb3").click();
  assert.equal(await user.men(), "Kg4 Nd3 Rb1 ka3 rb3");
  await user.keys("ArrowRight");
  await user.sees(".standing", /b\) after Ra1#/);
  await user.press("Back to the diagram");
  await field(user, "twins").fill("");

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

  await field(user, "stipulation").fill("h#");
  await user.sees(".cards", /^refused/);
  await field(user, "stipulation").fill("h#3");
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
  await field(user, "author").fill("<b>Me</b>");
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

  await field(user, "stipulation").fill("h=10.5");
  await until(user.server.searches, 1);
  await field(user, "stipulation").fill("h#1");
  await user.sees(".cards", /^unsolvable 0 solutions/);
  await until(user.server.searches, 0);
  assert.equal(await user.view.locator(".card").count(), 1);

  await field(user, "stipulation").fill("h=9.5");
  await until(user.server.searches, 1);
  await user.page.close();
  await until(user.server.searches, 0);
});
