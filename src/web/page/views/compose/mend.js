// Sound settings of an unsound problem, to look at and to take.

import { button, fill, find, html } from "../../shared/dom.js";
import { Search } from "../../shell/search.js";

/** @import { Draft } from "../../shell/types.js" */

/** @typedef {{change: string, draft: Draft}} Setting */

export class MendPanel {
  /**
   * @param {HTMLElement} panel
   * @param {{take(mended: Draft): void, chosen(): string}} composer `chosen` is the line to keep if none is intended.
   */
  constructor(panel, composer) {
    this.panel = panel;
    this.composer = composer;
    this.list = find(panel, ".settings", HTMLElement);
    this.search = new Search("Mending");
    this.list.before(this.search.element);
    /** @type {Draft | null} */
    this.draft = null;
    for (const starter of panel.querySelectorAll("button")) {
      if (starter.dataset.changes)
        starter.addEventListener("click", () => this.mend(Number(starter.dataset.changes)));
    }
  }

  /** @param {Draft | null} draft The problem that may be mended, if there is one. */
  offer(draft) {
    this.search.cancel();
    [this.draft, this.panel.hidden] = [draft, !draft];
    fill(this.list);
  }

  /** @param {number} changes */
  async mend(changes) {
    const chosen = !this.draft?.solution.trim() && !this.draft?.twins.trim() && this.composer.chosen();
    const kept =
      chosen &&
      html("p", { class: "muted" }, `No solution is written, so the chosen line is kept: ${chosen}`);
    const draft = chosen ? { ...this.draft, solution: chosen } : this.draft;
    fill(this.list, kept);
    await this.search.run(
      "mend",
      { draft, changes },
      (/** @type {{settings: Setting[], isComplete: boolean}} */ found) => {
        const none = `No setting ${changes > 1 ? "within two changes" : "with one change"} is sound.`;
        const words = !found.isComplete
          ? "Not every setting was tried, so there may be others."
          : !found.settings.length && none;
        fill(
          this.list,
          kept,
          ...found.settings.map((setting) =>
            button(setting.change, () => this.composer.take(setting.draft), { title: "Take this setting" }),
          ),
          words && html("p", { class: "muted" }, words),
        );
      },
    );
  }
}
