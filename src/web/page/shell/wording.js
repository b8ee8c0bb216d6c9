// The solver's messages in the words of the page.

import { gameName } from "../game/rules-picker.js";
import { capitalised, messageOf } from "../shared/notices.js";

/**
 * The solver also serves the command line, so it names a game by its flag, and quotes with backticks.
 * @param {unknown} error
 */
export const spoken = (error) =>
  messageOf(error)
    .replace(/(with )?--rules ([\w,=+-]+)/g, (_, lead, rules) => (lead ? "in " : "") + gameName(rules))
    .replace(/`([^`]*)`/g, "“$1”");

/** @param {unknown} error */
export const sentence = (error) => capitalised(spoken(error)).replace(/[^.?!]$/, "$&.");
