// The buttons and keys that step through plies.

import { iconButton } from "./shapes.js";

/** @typedef {"start" | "back" | "on" | "end" | "up" | "down" | "flip"} StepKind */

/** @type {Record<string, StepKind>} */
const STEP_KEYS = {
  ArrowRight: "on",
  ArrowLeft: "back",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "start",
  End: "end",
  f: "flip",
};

/**
 * @param {KeyboardEvent} event
 * @returns {StepKind | undefined}
 */
export function stepOfKey(event) {
  return event.altKey || event.ctrlKey || event.metaKey ? undefined : STEP_KEYS[event.key];
}

/** @param {(kind: StepKind) => void} step */
export function stepButtons(step) {
  const labels = /** @type {const} */ ([
    ["start", "To the start"],
    ["back", "Back"],
    ["on", "Forward"],
    ["end", "To the end"],
    ["flip", "Flip the board"],
  ]);
  return labels.map(([kind, label]) => iconButton(kind, label, () => step(kind)));
}
