// The list of a collection's problems, whose verdicts fill in as they are found.

import { taskOf } from "./collection.js";
import { button, fill, find, html, reveal } from "../../shared/dom.js";
import { Search } from "../../shell/search.js";
import { findingOf } from "./verdict.js";

/** @import { Collection } from "./collection.js" */

/** So many problems go in one request. */
const BATCH = 50;

export class CollectionList {
  /**
   * @param {HTMLElement} panel
   * @param {Collection} collection
   * @param {(place: number) => void} choose
   */
  constructor(panel, collection, choose) {
    this.collection = collection;
    this.choose = choose;
    this.remover = find(panel, "[data-do=remove]", HTMLElement);
    this.list = find(panel, ".problems", HTMLElement);
    this.tally = find(panel, ".tally", HTMLElement);
    this.filter = find(panel, "#only-flawed", HTMLInputElement);
    this.filter.addEventListener("change", () => this.list.classList.toggle("flawed", this.filter.checked));
    this.search = new Search("Verifying the collection");
    this.resumer = button("Verify the rest", () => this.verifyAll(), { hidden: "" });
    this.list.after(this.search.element, this.resumer);
    this.list.addEventListener("keydown", (event) => this.key(event));
    /** @type {HTMLButtonElement[]} */
    this.rows = [];
  }

  /** @param {Collection} collection */
  use(collection) {
    this.search.cancel();
    [this.collection, this.rows] = [collection, []];
    fill(this.list);
    this.update();
  }

  /**
   * The arrow keys go to the problem above or below.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const { place } = this.collection;
    const others = { ArrowUp: this.rows.slice(0, place).reverse(), ArrowDown: this.rows.slice(place + 1) }[
      event.key
    ];
    if (!others) return;
    event.preventDefault();
    event.stopPropagation();
    const next = others.find((row) => row.offsetParent);
    next?.click();
    next?.focus();
  }

  /** Shows the current problem, and any that are new. */
  update() {
    const { collection, rows } = this;
    for (let place = rows.length, { length } = collection; place < length; place += 1) {
      rows.push(this.list.appendChild(button("", () => this.choose(place), { tabindex: "-1" })));
      this.showRow(place);
    }
    const [old, current] = [this.list.querySelector("[aria-current]"), rows.at(collection.place)];
    old?.removeAttribute("aria-current");
    old?.setAttribute("tabindex", "-1");
    if (current) {
      Object.assign(current, { ariaCurrent: "true", tabIndex: 0 });
      this.showRow(collection.place);
      if (old !== current) reveal(this.list, current);
    }
    this.remover.hidden = collection.place < collection.problems.length || rows.length < 2;
    this.list.parentElement?.toggleAttribute("hidden", rows.length < 2);
    this.showTally();
  }

  /** @param {number} place */
  mark(place) {
    return this.collection.refusal(place) ? "refused" : this.collection.findings[place]?.mark;
  }

  /** @param {number} place */
  showRow(place) {
    const [{ name, author, stipulation }, mark, row] = [
      this.collection.draft(place),
      this.mark(place),
      this.rows[place],
    ];
    const changed = this.collection.original.file && place in this.collection.drafts ? "*" : "";
    row.dataset.mark = mark ?? "";
    fill(
      row,
      html("i", {}, name + changed),
      html("b", {}, stipulation),
      html("span", {}, author),
      mark && html("b", { class: `mark ${mark}` }, mark),
    );
  }

  showTally() {
    const counts = new Map();
    for (const place of this.rows.keys())
      counts.set(this.mark(place), (counts.get(this.mark(place)) ?? 0) + 1);
    this.tally.textContent = [...counts].map(([mark, count]) => `${count} ${mark ?? "to go"}`).join(", ");
  }

  /** Judges every problem that has no verdict. */
  async verifyAll() {
    const { collection } = this;
    const due = [...this.rows.keys()].filter((place) => !this.mark(place) && this.rows.length > 1);
    this.resumer.hidden = true;
    while (due.length) {
      const places = due.splice(0, BATCH);
      const drafts = places.map((place) => collection.draft(place));
      const end = await this.search.run("verdicts", drafts, ({ place, parts }) => {
        if (taskOf(collection.draft(places[place])) !== taskOf(drafts[place])) return;
        collection.findings[places[place]] ??= findingOf(parts, drafts[place]);
        this.showRow(places[place]);
        this.showTally();
      });
      if (end === "replaced") return;
      collection.keep();
      this.resumer.hidden = end === "done";
      if (end !== "done") return;
    }
  }
}
