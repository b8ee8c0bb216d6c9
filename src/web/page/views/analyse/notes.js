// The marks and the comment of the ply on the board.

import { fill, html } from "../../shared/dom.js";

/** @import { GameBoard } from "../../game/game-board.js" */

const OF_PLY = {
  "!": "good",
  "?": "mistake",
  "!!": "brilliant",
  "??": "blunder",
  "!?": "interesting",
  "?!": "dubious",
};

const OF_POSITION = {
  "=": "equal",
  "∞": "unclear",
  "⩲": "White is slightly better",
  "⩱": "Black is slightly better",
  "±": "White is better",
  "∓": "Black is better",
  "+-": "White is winning",
  "-+": "Black is winning",
};

/** @param {string} mark */
export const judgesPly = (mark) => mark in OF_PLY;

export class NotesRow {
  /**
   * @param {HTMLElement} row
   * @param {GameBoard} game
   * @param {(change: () => void, isNew?: boolean) => void} annotate Makes a change. Only a new one is a step to undo.
   */
  constructor(row, game, annotate) {
    this.game = game;
    this.annotate = annotate;
    this.menus = [
      this.menu("Mark of the ply", "Mark", OF_PLY),
      this.menu("Mark of the position", "Position", OF_POSITION),
    ];
    this.before = this.field("before", "Comment before this ply");
    this.comment = this.field("comment", "Comment");
    fill(row, this.before, ...this.menus, this.comment);
  }

  /**
   * @param {string} label
   * @param {string} none What it shows while the ply has no such mark.
   * @param {Record<string, string>} marks
   */
  menu(label, none, marks) {
    const options = Object.entries(marks).map(([mark, words]) =>
      html("option", { value: mark }, `${mark} ${words}`),
    );
    const menu = html("select", { "aria-label": label }, html("option", { value: "" }, none), ...options);
    menu.addEventListener("change", () => {
      const node = this.game.tree.current;
      const all = [...(node.marks ?? []).filter((mark) => !(mark in marks)), menu.value].filter(Boolean);
      this.annotate(
        () => (node.marks = all.sort((one, other) => Number(judgesPly(other)) - Number(judgesPly(one)))),
      );
    });
    return menu;
  }

  /**
   * @param {"before" | "comment"} note
   * @param {string} label
   */
  field(note, label) {
    const field = html("textarea", { "aria-label": label, placeholder: label, rows: "1" });
    let isNew = true;
    field.addEventListener("focus", () => (isNew = true));
    field.addEventListener("input", () => {
      this.annotate(() => (this.game.tree.current[note] = field.value || undefined), isNew);
      isNew = false;
    });
    return field;
  }

  get hasFocus() {
    return [this.before, this.comment].some((field) => field === document.activeElement);
  }

  update() {
    const { parent, marks = [], before = "", comment = "" } = this.game.tree.current;
    for (const menu of this.menus) {
      menu.value = [...menu.options].find(({ value }) => marks.includes(value))?.value ?? "";
      menu.disabled = !parent;
    }
    [this.before.value, this.before.hidden, this.comment.value] = [before, !before, comment];
    this.comment.placeholder = parent ? "Comment" : "Comment on the game";
  }
}
