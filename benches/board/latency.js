// How long a ply takes on the board while a search runs on every core: `SERIATIM=PATH npm run latency`.

import { test } from "node:test";
import { User, until } from "../../tests/browser/support.js";

const PLIES = "d2d4 d7d5 b8c6 c1f4 f4c7 c7d8 e8d8 c6d4 e7e5 c8f5".split(" ");
const ROUNDS = 3;

/** Taps two squares, and gives the milliseconds until the next frame, and until the server's answer is on the page. */
async function timePly(ply) {
  const view = document.querySelector("[data-view=analyse]");
  const tap = (square) => {
    const cell = view.querySelector(`[data-square=${square}]`);
    const { x, y } = cell.getBoundingClientRect();
    for (const type of ["pointerdown", "pointerup"]) {
      cell.dispatchEvent(new PointerEvent(type, { clientX: x + 9, clientY: y + 9, bubbles: true }));
    }
  };
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  tap(ply.slice(0, 2));
  await frame();
  const started = performance.now();
  const elapsed = () => performance.now() - started;
  const answer = new Promise((resolve) =>
    new MutationObserver(resolve).observe(view.querySelector(".moves"), { childList: true }),
  );
  tap(ply.slice(2, 4));
  return Promise.all([frame().then(elapsed), answer.then(elapsed)]);
}

test("a ply under load", async (t) => {
  const user = await User.at(t);
  // Moving a man cancels the advice, so the load is a search of its own.
  const endless = { board: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", stipulation: "h=9.5" };
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(endless),
  };
  const load = await fetch(`${user.server.url}api/search/verify`, request);
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await user.press("New game");
    await user.sees(".standing", /^Series 1/);
    for (const ply of PLIES) {
      await until(async () => (await user.text(".finding")) !== "", true);
      times.push(await user.page.evaluate(timePly, ply));
    }
  }
  await load.body.cancel();
  for (const [place, what] of ["drawn", "answered"].entries()) {
    const sorted = times.map((pair) => Math.round(pair[place])).sort((one, other) => one - other);
    t.diagnostic(
      `${what}: median ${sorted[sorted.length >> 1]} ms, most ${sorted.at(-1)} ms, of ${sorted.length} plies`,
    );
  }
});
