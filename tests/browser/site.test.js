// What only the static site does. `SITE` names its folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { User } from "./support.js";

const settings = { skip: !process.env.SITE && "it needs the static site" };

test("after one visit it solves with no host", settings, async (t) => {
  const user = await User.at(t, "#compose");
  await user.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  user.server.stop();
  await assert.rejects(fetch(user.server.url));
  await user.reload();
  await user.follow("compose", { board: "8/8/q7/8/1R4K1/k2N4/8/8", stipulation: "h#2" });
  await user.sees(".cards", /^sound 1 solution/);
});

test("the browser finds nothing that keeps it from being installed", settings, async (t) => {
  const { page } = await User.at(t, "#play");
  const browser = await page.context().newCDPSession(page);
  const { errors, data } = await browser.send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).name], [[], "seriatim"]);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  // A test's profile is a private one, from which nothing can be installed.
  const others = installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito");
  assert.deepEqual(others, []);
});
