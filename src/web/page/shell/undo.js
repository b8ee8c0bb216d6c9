// Undo and redo.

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
