// Short messages at the foot of the page, and copying, which gives one.

import { button, fill, html } from "./dom.js";

const notices = document.body.appendChild(html("div", { class: "notices", role: "status" }));

// A message that stays gives way as soon as the user turns to something else.
addEventListener(
  "click",
  ({ target }) => target instanceof Node && !notices.contains(target) && fill(notices),
  true,
);

/**
 * All messages share one box. A new one takes the place of those that would go by themselves.
 * @param {string} text
 * @param {boolean} stays Whether it waits for the user.
 */
export function notify(text, stays = false) {
  const close = button("×", () => notice.remove(), { "aria-label": "Close this message" });
  const notice = html("p", { class: stays ? "stays" : "" }, html("span", {}, text), stays && close);
  const staying = [...notices.querySelectorAll(".stays")].filter(
    (old) => old.firstChild?.textContent !== text,
  );
  fill(notices, staying.at(-1), notice);
  if (!stays) setTimeout(() => notice.remove(), 2500 + 40 * text.length);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {string} text
 * @param {string} done What to say of it.
 */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    notify(done);
  } catch {
    notify(`The browser would not copy this: ${text}`, true);
  }
}
