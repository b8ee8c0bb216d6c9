// Every view on a desk and on a phone. The screenshots are left in `target/tmp/browser`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PHONE_ON_ITS_SIDE, User, WIDE, until } from "./support.js";
import { gameName } from "../../src/web/page/game/rules-picker.js";
import { LESSONS } from "../../src/web/page/help/games.js";

for (const [width, settings] of Object.entries({ wide: WIDE, phone: PHONE, sideways: PHONE_ON_ITS_SIDE })) {
  test(`a first visit offers examples, and each view fits a ${width} screen`, async (t) => {
    const user = await User.at(t, "", { settings });
    await user.screenshot(`examples-${width}`);
    const visits = [
      ["Find the mate", ".finding", /Black has a mate/],
      ["Move both colours", ".candidates", /W:/],
      ["Play the engine", ".words", /your turn/],
      ["Solve puzzles", "#task", /to mate/],
      ["Five twins", ".cards", /e\) sound/],
      ["Mend a cook", "#mend", /Mend/],
    ];
    for (const [place, [example, selector, wanted]] of visits.entries()) {
      if (place) await user.press("Examples");
      await user.page.getByRole("button", { name: example }).click();
      await user.sees(selector, wanted);
      const faults = await user.view.evaluate((view) => {
        const name = (it) => it.ariaLabel || it.textContent.trim() || it.labels?.[0]?.textContent;
        const controls = [...view.querySelectorAll("button, input, select, textarea")].filter(
          (it) => it.offsetParent,
        );
        const isOutside = (it) => it.getBoundingClientRect().right > document.documentElement.clientWidth;
        return controls.filter((it) => !name(it) || isOutside(it)).map((it) => it.outerHTML);
      });
      assert.deepEqual(faults, [], "a control has no name, or is off the screen");
      assert.equal(
        await user.page.evaluate(() => document.documentElement.scrollWidth),
        settings.viewport.width,
      );
      const { y, height } = await user.view.locator(".board").boundingBox();
      assert.ok(y >= 0 && y + height <= settings.viewport.height, `${example}: the board is not all in view`);
      await user.screenshot(`${example.toLowerCase().replaceAll(" ", "-")}-${width}`);
      await user.press("Light or dark");
    }
  });
}

test("the dark look is kept", async (t) => {
  const user = await User.analysing(t);
  await user.press("Light or dark");
  await user.reload();
  assert.equal(
    await user.page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    "rgb(23, 22, 20)",
  );
});

test("each game is taught with an example that is legal in it", async (t) => {
  const user = await User.analysing(t);
  for (const [rules, { plies, line, example }] of Object.entries(LESSONS)) {
    await user.view.getByLabel("Game", { exact: true }).selectOption(rules);
    await user.sees(".name", `New game, ${gameName(rules)}`);
    await user.press("Rules");
    await user.sees("dialog figcaption", example);
    if (rules === "italian") await user.screenshot("rules");
    await user.press("Close");
    const all = `${plies} ${line}`.trim();
    await user.follow("analyse", { rules, plies: all });
    await until(() => user.view.locator(".moves button").count(), all.split(" ").length);
    await user.press("New game");
    await user.sees(".moves", "");
  }
});
