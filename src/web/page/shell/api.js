// Asking the solver. `backend.js` knows where it runs.

import { query } from "./backend.js";

export { connection, listen, watchServer } from "./backend.js";

/** @import { Refusal } from "./types.js" */

/**
 * A refusal in words, with its place.
 * @param {Refusal} refusal
 */
export function placed({ line, id, message }) {
  return [line && `line ${line}`, line && id, message].filter(Boolean).join(": ");
}

/**
 * The solver's answer. A refusal is thrown, with its message.
 * @param {string} kind
 * @param {unknown} request
 */
export async function ask(kind, request = {}) {
  const answer = await query(kind, request);
  if (answer.error) throw new Error(placed(answer.error));
  return answer;
}
