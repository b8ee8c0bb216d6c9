// Talking to the server, and knowing whether it is there. The static site has its own file in this one's place.

/** It has `gone` and `back` events. */
export const connection = new EventTarget();

const GONE = "the server does not answer";

let isGone = false;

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
  const response = await fetch(`api/${route}`, sent).catch(() => null);
  signal?.throwIfAborted();
  noteServer(!response);
  if (!response) throw new Error(GONE);
  return response;
}

/** @param {Response} response */
const bodyOf = (response) => response.json().catch(() => ({ error: { message: response.statusText } }));

/**
 * The answer to a query, or `{error}`.
 * @param {string} kind
 * @param {unknown} request
 */
export async function query(kind, request) {
  return bodyOf(await post(kind, request));
}

/**
 * Each event of a search, as it comes.
 * @param {string} kind
 * @param {unknown} request
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* listen(kind, request, signal) {
  const response = await post(`search/${kind}`, request, signal);
  if (!response.ok) return yield await bodyOf(response);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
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
  setInterval(() => document.hidden || query("status", {}).catch(() => {}), 2000);
}
