// The tags and the result of a game.

import { bind, fill, find, html } from "../../shared/dom.js";

/** @import { GameBoard } from "../../game/game-board.js" */
/** @import { Position } from "../../shell/types.js" */

const USUAL = ["White", "Black", "Event", "Site", "Date", "Round"];

/** PGN's writer makes these from the game itself. */
const RESERVED = /^(Result|Rules|Variant|SetUp|FEN|Series)$/i;

/**
 * The players, or else the event.
 * @param {Record<string, string>} tags
 */
export const gameTitle = ({ White, Black, Event = "" }) =>
  [White, Black].filter(Boolean).join(" - ") || Event;

/**
 * The players, the event and the date.
 * @param {Record<string, string>} tags
 */
export function tagsLine(tags) {
  const title = gameTitle(tags);
  return [title, tags.Event !== title && tags.Event, tags.Site, tags.Date].filter(Boolean).join(", ");
}

export class TagsDialog {
  /**
   * @param {GameBoard} game
   * @param {(change: () => void, isNew?: boolean) => void} annotate
   */
  constructor(game, annotate) {
    this.game = game;
    this.annotate = annotate;
    this.isChanged = false;
    this.dialog = find(document, "#tags", HTMLDialogElement);
    this.fields = find(this.dialog, ".fields", HTMLElement);
    this.name = find(this.dialog, "#tag-name", HTMLInputElement);
    this.refusal = find(this.dialog, ".refusal", HTMLElement);
    this.result = find(this.dialog, "select", HTMLSelectElement);
    this.result.addEventListener("change", () => {
      const result = /** @type {Position["result"] | ""} */ (this.result.value);
      this.change(() => (game.tree.end(game.tree.root).result = result || undefined));
    });
    bind(this.dialog, { add: () => this.add(), close: () => this.dialog.close() });
  }

  show() {
    const { tree } = this.game;
    const last = tree.end(tree.root);
    const isOver = last.position.result !== "*";
    [this.result.value, this.result.disabled] = [last.result ?? (isOver ? last.position.result : ""), isOver];
    [this.isChanged, this.refusal.textContent] = [false, ""];
    fill(this.fields, ...[...new Set([...USUAL, ...Object.keys(tree.tags)])].map((name) => this.field(name)));
    this.dialog.showModal();
  }

  /**
   * All that is changed in one visit to the dialog is one step to undo.
   * @param {() => void} change
   */
  change(change) {
    this.annotate(change, !this.isChanged);
    this.isChanged = true;
  }

  /** @param {string} name */
  field(name) {
    const field = html("input", { name, value: this.game.tree.tags[name] ?? "" });
    if (name === "Date") field.placeholder = "YYYY.MM.DD";
    field.addEventListener("input", () =>
      this.change(() => {
        const tags = { ...this.game.tree.tags, [name]: field.value.trim() };
        this.game.tree.tags = Object.fromEntries(Object.entries(tags).filter(([, value]) => value));
      }),
    );
    return html("label", {}, name, field);
  }

  add() {
    const name = this.name.value.trim();
    const fault = RESERVED.test(name) ? "That tag is written from the game itself." : "";
    this.refusal.textContent = /^[a-z]\w*$/i.test(name)
      ? fault
      : "A tag's name is one word, such as Annotator.";
    if (this.refusal.textContent) return;
    if (!this.fields.querySelector(`[name="${name}"]`)) this.fields.append(this.field(name));
    this.name.value = "";
    find(this.fields, `[name="${name}"]`, HTMLInputElement).focus();
  }
}
