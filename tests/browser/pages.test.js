// The pages of `--html`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FOLDER, PHONE, PROGRAM, menOn, until, visit } from "./support.js";

async function open(t, command, flags, input, settings) {
  const path = `${FOLDER}/${command}.html`;
  spawnSync(PROGRAM, [command, ...flags, "--html", path], { input });
  assert.doesNotMatch(readFileSync(path, "utf8"), /src=|<link|url\(/, "it needs another file");
  const page = await visit(t, `file://${path}`, settings);
  const card = (place) => page.locator("section").nth(place);
  const keys = async (place, ...names) => {
    for (const name of names) await card(place).press(name);
  };
  /** The men on a card's board, and its marked ply. */
  const look = async (place) =>
    `${await menOn(card(place))} | ${await card(place).locator(".now").allTextContents()}`;
  return { page, card, keys, look };
}

test("solutions are stepped through with mouse and keyboard", async (t) => {
  const problems = `4rkr1/4p1p1/8/8/8/8/8/4K2R w K - series 1; id castling;
    5K1k/8/8/5Pp1/8/8/8/8 w - g6 stip ser-=1; id passing;
    k7/2P5/K7/8/8/8/8/8 w - - stip h#0.5; id promotion;
    kbK5/pp6/1P6/8/8/8/8/R7 w - - stip #2; id tree;`;
  const { page, card, keys, look } = await open(t, "solve", [], problems);
  await keys(0, "ArrowDown", "ArrowRight");
  assert.equal(await look(0), "Kg1 Rf1 kf8 pe7 pg7 re8 rg8 | O-O#");
  await card(1).getByLabel("Forward").click();
  assert.equal(await look(1), "Kf8 Pg6 kh8 | 1.fxg6ep=");
  await card(1).getByLabel("To the start").click();
  assert.equal(await look(1), "Kf8 Pf5 kh8 pg5 | ");
  await card(2).locator("[data-ply]").nth(1).click();
  assert.equal(await look(2), "Ka6 Rc8 ka8 | 1...c8=R#");
  await keys(3, "End");
  assert.equal(await look(3), "Kc8 Pb7 bb8 ka8 pa6 pa7 | 2.b7#");
  await keys(3, "ArrowLeft", "ArrowLeft");
  assert.equal(await look(3), "Kc8 Pb6 Ra6 bb8 ka8 pa7 pb7 | 1.Ra6");

  await card(1).getByLabel("Flip the board").click();
  assert.equal(await card(1).locator("[data-square]").first().getAttribute("data-square"), "h1");
  await card(1).getByLabel("Copy the FEN").click();
  await until(() => page.evaluate(() => navigator.clipboard.readText()), "5K1k/8/8/5Pp1/8/8/8/8 w - g6 0 1");
  await page.screenshot({ path: `${FOLDER}/page-wide.png` });
});

test("verdicts come first, and names are not run", async (t) => {
  const problems = `8/8/q7/8/1R4K1/k2N4/8/8 b - - stip h#2; author "<script>seen = 1</script><img id=x>";
    k7/2P5/K7/8/8/8/8/7R w - - stip h#0.5; id cooked; solution c8=R;\nk7/8 w 1`;
  const { page, card, keys, look } = await open(t, "verify", [], problems, { ...PHONE, colorScheme: "dark" });
  await keys(0, "ArrowRight", "ArrowRight", "ArrowRight");
  assert.equal(await look(0), "Kg4 Nc5 Rb4 ka3 qb2 | 2.Qb2");
  assert.ok((await page.locator(".summary").boundingBox()).y < (await card(0).boundingBox()).y);
  assert.equal(await page.locator(".summary a").first().getAttribute("href"), "#p2");
  assert.deepEqual(await page.evaluate(() => [document.images.length, "seen" in window, innerWidth]), [
    0,
    false,
    390,
  ]);
  await page.screenshot({ path: `${FOLDER}/page-phone.png` });
});

test("a game opens at its critical turn, and is stepped through", async (t) => {
  const game = "1. e4 2. e5 d5 3. exd5 Nc3 a3 4. Bc5 Qh4 e4 Qxf2#";
  const { card, keys, look } = await open(t, "replay", ["--analyse", "--time-limit", "5"], game);
  await until(() => card(0).locator(".chosen").innerText(), /^series 3/);
  assert.match(await look(0), /Pe4 .* pd5 pe5 .*\| d5$/);
  assert.equal(await card(0).locator(".arrow").count(), 3);
  await keys(0, "End");
  assert.match(await look(0), /qf2 .*\| Qxf2#$/);
  await keys(0, "Home", "ArrowRight", "ArrowRight");
  assert.match(await look(0), /Pe4 .* pd7 pe5 .*\| e5$/);
});
