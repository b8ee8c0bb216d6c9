// Short messages at the foot of the page, and copying, which gives one.

import { button, html } from "./dom.js";

const notices = document.body.appendChild(html("div", { class: "notices", role: "status" }));

/**
 * @param {string} text
 * @param {boolean} stays Whether it waits to be closed.
 */
export function notify(text, stays = false) {
  const close = button("×", () => notice.remove(), { "aria-label": "Close this message" });
  const notice = html("p", { class: stays ? "stays" : "" }, html("span", {}, text), stays && close);
  for (const old of notices.children) if (!stays && !old.className) old.remove();
  if (notices.children.length > 2) notices.firstChild?.remove();
  notices.append(notice);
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
