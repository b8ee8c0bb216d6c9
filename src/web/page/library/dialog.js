// The list of the user's documents.

import { listStored, remove, rename, revert, shelf } from "./database.js";
import { bind, button, fill, find, html } from "../shared/dom.js";

/** @import { Kind, Stored } from "./database.js" */
/** @import { Library } from "./library.js" */

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export class LibraryDialog {
  /**
   * @param {Library} library
   * @param {(kind: Kind) => void} showView
   */
  constructor(library, showView) {
    this.library = library;
    this.showView = showView;
    this.dialog = find(document, "#library", HTMLDialogElement);
    this.list = find(this.dialog, ".documents", HTMLElement);
    /** What the list shows. It is drawn anew only if that changes, since a redrawing would swallow a click. */
    this.shown = "";
    bind(this.dialog, { close: () => this.dialog.close() });
    for (const type of ["change", "foreign"])
      shelf.addEventListener(type, () => this.dialog.open && this.update());
  }

  async show() {
    this.shown = "";
    await this.update();
    this.dialog.showModal();
  }

  /** @param {Stored} stored */
  isOpen({ id, kind }) {
    return this.library.holders.get(kind)?.document?.stored.id === id;
  }

  async update() {
    const all = await listStored();
    const shown = JSON.stringify(all.map((it) => [it.id, it.revision, it.summary, this.isOpen(it)]));
    if (shown !== this.shown) fill(this.list, ...all.map((stored) => this.row(stored)));
    this.shown = shown;
  }

  /** @param {Stored} stored */
  row(stored) {
    const { id, kind, name, summary, origin, changes, time } = stored;
    const field = html("input", { "aria-label": "Name", value: name });
    field.addEventListener("change", () => rename(id, (field.value = field.value.trim() || name)));
    const open = async () => {
      if (!this.isOpen(stored)) await this.library.open(id);
      this.dialog.close();
      this.showView(kind);
    };
    const close = () => this.library.close(kind).then(() => this.update());
    const erase = () => confirm(`Delete “${field.value}”? This cannot be undone.`) && remove(id);
    const about = [summary, origin && changes && "changed", DATE.format(time)].filter(Boolean).join(" · ");
    return html(
      "li",
      this.isOpen(stored) ? { "aria-current": "true" } : {},
      field,
      html(
        "div",
        { class: "row small" },
        button("Open", open),
        this.isOpen(stored) && button("Close", close),
        Boolean(origin && changes) && button("Revert", () => revert(id)),
        button("Delete", erase),
      ),
      html("p", { class: "muted" }, about),
    );
  }
}
