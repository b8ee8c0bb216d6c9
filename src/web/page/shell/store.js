// Keeping work across a reload. Each tab has its own, and a new tab starts from the last that was kept.

import { notify } from "../shared/notices.js";

/** It changes whenever the form of what is kept does. */
const PREFIX = "seriatim-1:";

let hasWarned = false;

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  try {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    if (!hasWarned)
      notify("The browser has no room for all this work, so save it before you reload the page.", true);
    hasWarned = true;
  }
}

/**
 * What was kept, or null.
 * @param {string} name
 * @param {boolean} ofThisTab Whether only this tab's will do.
 */
export function recall(name, ofThisTab = false) {
  try {
    const own = sessionStorage.getItem(PREFIX + name);
    return JSON.parse(own ?? (ofThisTab ? null : localStorage.getItem(PREFIX + name)) ?? "null");
  } catch {
    return null;
  }
}

/** Earlier states of some work, to go back to and forth again. Each is kept as JSON. */
export class UndoHistory {
  constructor() {
    /** @type {string[]} */
    this.past = [];
    /** @type {string[]} */
    this.future = [];
  }

  /** @param {unknown} state The state before a change. */
  record(state) {
    this.past = [...this.past.slice(-199), JSON.stringify(state)];
    this.future = [];
  }

  /**
   * The state to go to, or null if there is none.
   * @param {unknown} present
   * @param {boolean} isRedo
   */
  travel(present, isRedo) {
    const [from, to] = isRedo ? [this.future, this.past] : [this.past, this.future];
    if (from.length) to.push(JSON.stringify(present));
    return JSON.parse(from.pop() ?? "null");
  }
}

/**
 * Whether a key asks to undo or to redo, if it does.
 * @param {KeyboardEvent} event
 */
export function undoOfKey({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = ctrlKey || metaKey ? key.toLowerCase() : "";
  return letter === "y" || (letter === "z" && shiftKey) ? "redo" : letter === "z" ? "undo" : null;
}
