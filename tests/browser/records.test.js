// What is written about a game, and what is typed or pasted into it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { User, until } from "./support.js";

test("tags, result, comments and marks are shown, edited and saved", async (t) => {
  const user = await User.analysing(t);
  await user.paste(
    '[White "Ann"]\n[Annotator "Cy"]\n\n1. e4! {<b>best</b>} 2. e5 d5 3. Nf3 a3 h3 (3. Nc3 Nf3 Bb5+) 1-0',
  );
  await user.sees(".moves", /^1 e4! ?<b>best<\/b> 2 e5 ?d5 3 Nf3 ?a3 ?h3 3 Nc3 ?Nf3 ?Bb5\+ 1-0$/);
  await user.view.getByLabel("Mark of the ply").selectOption("?!");
  await user.view.getByLabel("Mark of the position").selectOption("∓");
  await user.view.getByLabel("Comment", { exact: true }).pressSequentially("Too slow");
  await user.press("Tags");
  assert.equal(await user.page.getByLabel("Annotator").inputValue(), "Cy");
  await user.page.locator("#tags").getByLabel("Black").fill('Bob "B"');
  await user.page.getByLabel("Another tag").fill("ECO");
  await user.press("Add");
  await user.page.getByLabel("ECO").fill("C20");
  await user.page.getByLabel("Result", { exact: true }).selectOption("0-1");
  await user.screenshot("tags");
  await user.press("Done");
  await user.reload();
  await user.sees("#game-name", 'Ann - Bob "B"');
  await user.sees(".moves", /h3\?!∓ ?Too slow .* 0-1$/);
  const pgn = String((await user.downloaded("Save PGN")).bytes).replace(/\s+/g, " ");
  assert.match(pgn, /\[Black "Bob \\"B\\""\] \[Result "0-1"\].*\[ECO "C20"\]/);
  assert.match(pgn, /1\. e4 \$1 \{ ?<b>best<\/b> ?\}.* h3 \$6 \$17 \{ ?Too slow ?\}.* 0-1 $/);
});

test("a pasted reply or a longer score adds its plies, and another game does not", async (t) => {
  const user = await User.analysing(t);
  await user.type("e4");
  await user.sees(".moves .now", "e4");
  await user.paste("2. e5 d5");
  await user.paste("exd5 Nc3 a3");
  await user.sees(".moves .now", "a3");
  await user.paste("1. e4 2. e5 d5 3. exd5 Nc3 a3 {oops} 4. Bc5 Qh4 e4 Qxf2#");
  await user.sees(".moves", /a3 ?oops 4 Bc5/);
  await user.sees(".explanation", "White's king is in check, and no ply parries it.");
  await until(async () => (await user.documents()).length, 1);
  await user.paste("1. d4 2. d5 Nf6");
  await user.sees(".moves", /^1 d4/);
  assert.equal((await user.documents()).length, 2);
});

test("other rules lose no line", async (t) => {
  const user = await User.analysing(t);
  const rules = user.view.getByLabel("Game", { exact: true });
  await user.paste("1. e4 2. e5 Nf6 (2. d5 dxe4)");
  await rules.selectOption("scottish");
  await until(async () => /scottish/.test(String((await user.downloaded("Save PGN")).bytes)), true);
  await user.sees(".variation", /dxe4/);
  await rules.selectOption("english");
  await user.sees(".notices", /Only this line is legal in English progressive/);
  await rules.selectOption("logical");
  await user.sees(".notices", /not legal in Logical progressive: .*“e2-e4”/);
  await user.inLibrary("Italian progressive game", "Open");
  await user.sees(".variation", /dxe4/);
});

test("a misprint keeps the rest of the text, and messages speak of the page", async (t) => {
  const user = await User.analysing(t);
  const field = user.view.getByPlaceholder("Type plies");
  await user.type("e4 e5 Nf5 Bc4 Qh5");
  await until(() => field.inputValue(), "Nf5 Bc4 Qh5");
  await user.sees(".moves .now", "e5");
  await user.press("Open…");
  await user.page.locator("#open").getByLabel("Game").selectOption("italian");
  await user.page.getByLabel("What to open").fill("1. e4 2. e5 f6 3. Qh5+ 4. g6");
  await user.press("Open");
  await user.sees(".notices", /legal in Scottish progressive/);
  assert.doesNotMatch(await user.text(".notices"), /--|`/);

  await user.follow("analyse", { rules: "poc", plies: "e2e4" });
  await user.type("B:Nf6 W:e5");
  await user.sees(".moves .now", "e5");
  await user.follow("analyse", { rules: "italian", fen: "r6k/6pp/8/8/8/8/4R3/4K3 w - -", series: 1 });
  await user.type("Re8");
  await user.sees(".explanation", /^Italian mate: each of Black's parries would give check/);
});
