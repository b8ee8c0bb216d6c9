// Talking to the server, and knowing whether it is there.

/** @import { Refusal } from "./types.js" */

/** It has `gone` and `back` events. */
export const connection = new EventTarget();

const GONE = "the server does not answer";

let isGone = false;

/**
 * A refusal in words, with its place.
 * @param {Refusal} refusal
 */
export function placed({ line, id, message }) {
  return [line && `line ${line}`, line && id, message].filter(Boolean).join(": ");
}

/** @param {boolean} gone */
function noteServer(gone) {
  if (gone === isGone) return;
  isGone = gone;
  connection.dispatchEvent(new Event(gone ? "gone" : "back"));
}

/**
 * @param {string} route
 * @param {unknown} request
 * @param {AbortSignal} [signal]
 */
async function post(route, request, signal) {
  const sent = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
    signal,
  };
  const response = await fetch(`/api/${route}`, sent).catch(() => null);
  signal?.throwIfAborted();
  noteServer(!response);
  if (!response) throw new Error(GONE);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ? placed(error) : response.statusText);
}

/**
 * The server's answer. A refusal is thrown, with its message.
 * @param {string} route
 * @param {unknown} request
 */
export async function ask(route, request = {}) {
  return (await post(route, request)).json();
}

/**
 * Each line of a search, as it comes.
 * @param {string} route
 * @param {unknown} request
 * @param {AbortSignal} signal
 */
export async function* listen(route, request, signal) {
  const reader = (await post(`search/${route}`, request, signal)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let rest = "";
  for (;;) {
    const piece = await reader?.read().catch(() => Promise.reject(new Error(GONE)));
    if (!piece || piece.done) return;
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Looks for the server every few seconds, so that its loss shows before a ply is lost to it. */
export function watchServer() {
  setInterval(() => document.hidden || ask("status").catch(() => {}), 2000);
}
