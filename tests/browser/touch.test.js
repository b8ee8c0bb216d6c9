// The board on a phone, with real touch events.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, User, until } from "./support.js";

const ON_A_PHONE = { settings: PHONE, args: ["--threads", "1"] };

/** Whether all of an element is on the screen. */
async function isInView(locator) {
  const { y, height } = await locator.boundingBox();
  return y >= -1 && y + height <= PHONE.viewport.height + 1;
}

test("a pawn is promoted by tapping, and the board never moves", async (t) => {
  const user = await User.analysing(t, ON_A_PHONE);
  await user.follow("analyse", { rules: "poc", fen: "8/P7/8/8/8/8/7k/4K3 w - -", series: 5 });
  const [board, chooser] = [
    user.view.locator(".board"),
    user.page.getByRole("dialog", { name: "Promote to" }),
  ];
  const box = await board.boundingBox();
  await user.touch("a7", "a8");
  await chooser.waitFor();
  await user.page.touchscreen.tap(20, 700);
  await chooser.waitFor({ state: "hidden" });
  await user.touch("a7", "a8");
  await chooser.getByLabel("white knight").tap();
  await user.sees(".standing", /White moves a black man/);
  assert.equal(await user.men(), "Ke1 Na8 kh2");
  await user.touch("h2", "h5");
  await user.sees(".refusal", /“Kh2-h5”/);
  assert.deepEqual(await board.boundingBox(), box);
});

test("the board comes into view after Start, and so does an analysis", async (t) => {
  const user = await User.at(t, "#play", ON_A_PHONE);
  await user.view.getByRole("button", { name: "Start", exact: true }).tap();
  await until(() => isInView(user.view.locator(".board")), true);
  await user.follow("analyse", {
    rules: "scottish",
    fen: "6k1/5ppp/8/8/8/8/r4PPP/6K1 w - -",
    series: 1,
    plies: "g1h1 a2a1",
  });
  await user.view.getByRole("button", { name: "Analyse the game" }).tap();
  await user.sees(".decisive", /lost the game/);
  assert.ok(await isInView(user.view.locator("#mistakes")));
  await user.sees(".candidates", /\S/);
  const cut = (advice) =>
    [advice, ...advice.querySelectorAll("small")].filter(
      (it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1,
    ).length;
  assert.equal(await user.view.locator("#advice").evaluate(cut), 0);
});

test("messages do not pile up, and one that stays goes at the next tap", async (t) => {
  const user = await User.analysing(t, ON_A_PHONE);
  for (const ply of ["Ke3", "Ke4", "Ke5"]) await user.paste(`1. e4 2. ${ply}`);
  await user.sees(".notices .stays", /^[^×]*Ke5[^×]*×$/);
  await user.touch("d4");
  await user.sees(".notices", "");
});
