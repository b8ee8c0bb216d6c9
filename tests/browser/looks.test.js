// Every view at both widths. The screenshots are left in `target/tmp/browser`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, User, WIDE } from "./support.js";

for (const [width, settings] of Object.entries({ wide: WIDE, phone: PHONE })) {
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
      await user.screenshot(`${example.toLowerCase().replaceAll(" ", "-")}-${width}`);
      await user.press("Light or dark");
    }
  });
}

test("men are moved by touch, and the dark look is kept", async (t) => {
  const user = await User.at(t, "#analyse", { settings: PHONE });
  await user.square("e2").tap();
  await user.square("e4").tap();
  await user.sees(".standing", /Series 2/);
  await user.press("Light or dark");
  await user.reload();
  assert.equal(
    await user.page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    "rgb(23, 22, 20)",
  );
});
