// The Compose view: a diagram with its stipulation and twins, and a verdict that follows each change.

import { Board } from "../../shared/board.js";
import { BLANK, Collection, fingerprint } from "./collection.js";
import { CollectionList } from "./collection-list.js";
import { bind, button, fill, find, html } from "../../shared/dom.js";
import { Editor } from "./editor.js";
import { downloadDiagram, linkTo } from "../../shell/export.js";
import { colorOf, readMen, writeMen } from "../../shared/men.js";
import { MendPanel } from "./mend.js";
import { copy, notify } from "../../shared/notices.js";
import { stepButtons, stepOfKey } from "../../shared/steps.js";
import { UndoHistory, keep, undoOfKey } from "../../shell/store.js";
import { VerdictPanel, worstMark } from "./verdict.js";

/** @import { Draft, DraftField, NamedFile, OpenedCollection } from "../../shell/types.js" */

export class ComposeView {
  /**
   * @param {HTMLElement} view
   * @param {Collection} collection
   */
  constructor(view, collection) {
    this.collection = collection;
    this.history = new UndoHistory();
    this.isShown = false;
    /** Whether the board shows a twin or a line, and not the diagram. */
    this.isAway = false;
    this.board = new Board();
    this.caption = html("div", { class: "standing", role: "status" });
    const editor = new Editor(this.board, {
      men: () => readMen(this.collection.draft().board),
      change: (men) => this.change({ board: writeMen(men) }),
      regain: () => this.isAway && (this.showDiagram(), true),
    });
    fill(
      find(view, ".table", HTMLElement),
      this.caption,
      this.board.element,
      editor.palette,
      editor.transforms,
    );
    this.verdict = new VerdictPanel(find(view, "#verdict", HTMLElement), this.board, (words) =>
      this.showAway(words),
    );
    find(view, "#verdict .steps", HTMLElement).append(...stepButtons((kind) => this.verdict.step(kind)));
    this.mender = new MendPanel(find(view, "#mend", HTMLElement), {
      take: ({ board, twins, options, solution }) => this.change({ board, twins, options, solution }),
      chosen: () => this.verdict.chosenLine(),
    });
    this.list = new CollectionList(find(view, "#collection", HTMLElement), collection, (place) =>
      this.choose(place),
    );
    this.fields = [...view.querySelectorAll("[data-field]")].filter(
      (it) => it instanceof HTMLInputElement || it instanceof HTMLTextAreaElement,
    );
    for (const field of this.fields)
      field.addEventListener("input", () => this.change({ [String(field.dataset.field)]: field.value }));
    bind(view, {
      add: () => this.add({}),
      remove: () => this.remove(),
      save: () => this.save(),
      undo: () => this.travel(false),
      link: () =>
        copy(
          linkTo("compose", { ...this.collection.draft(), name: null }),
          "A link to this problem is copied.",
        ),
      fen: () => copy(writeMen(this.board.men), "The FEN is copied."),
      svg: () =>
        downloadDiagram(
          writeMen(this.board.men),
          this.board.arrows.flatMap(({ plies }) => plies),
        ),
    });
  }

  enter() {
    this.isShown = true;
    this.refresh();
    this.list.verifyAll();
  }

  leave() {
    this.isShown = false;
    this.verdict.clear();
    this.mender.offer(null);
    this.list.search.cancel();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const [travel, step] = [undoOfKey(event), stepOfKey(event)];
    if (travel) this.travel(travel === "redo");
    else if (step) this.verdict.step(step);
    else if (event.key === "Escape") this.showDiagram();
    return Boolean(travel ?? step);
  }

  /** @param {number} place */
  choose(place) {
    this.collection.place = place;
    this.refresh();
  }

  /** @param {Partial<Draft>} changes */
  change(changes) {
    const { collection } = this;
    if (collection.refusal())
      return notify("This problem has words that are not understood here, so it is kept as it is.");
    this.history.record([collection.place, collection.draft()]);
    collection.change(changes);
    this.refresh();
  }

  /**
   * Adds a problem at the end, or uses the last one if that has no men.
   * @param {Partial<Draft>} fields
   */
  add(fields) {
    const { collection } = this;
    const last = collection.length - 1;
    collection.place =
      collection.drafts[last]?.board === BLANK.board && last >= collection.problems.length ? last : last + 1;
    const hasOwnWork = collection.file || collection.isUnsaved;
    collection.change({ ...BLANK, ...fields, name: String(collection.place + 1) });
    // An example that was only looked at is no work to be warned about.
    if (!hasOwnWork) collection.saved = JSON.stringify(collection.drafts);
    if (collection.file) notify(`Problem ${collection.place + 1} is added to ${collection.file.name}.`);
    this.refresh();
  }

  remove() {
    if (this.collection.draft().board !== BLANK.board && !confirm("Remove this problem?")) return;
    this.collection.remove();
    this.history = new UndoHistory();
    this.list.use(this.collection);
    this.enter();
  }

  /** @param {boolean} isRedo */
  travel(isRedo) {
    const [{ collection }, next] = [this, (isRedo ? this.history.future : this.history.past).at(-1)];
    if (!next) return notify(`There is nothing to ${isRedo ? "redo" : "undo"}.`);
    [collection.place] = JSON.parse(next);
    collection.change(this.history.travel([collection.place, collection.draft()], isRedo)[1]);
    this.refresh();
  }

  /**
   * The same file again keeps the changes that were made to it.
   * @param {NamedFile} file
   * @param {OpenedCollection} opened
   */
  async open(file, { problems, converted }) {
    const base = converted ? { name: `${file.name.replace(/\.\w+$/, "")}.olv`, bytes: converted } : file;
    const id = await fingerprint(base);
    if (id === this.collection.id) return;
    if (
      this.collection.isUnsaved &&
      !confirm(`Your changes to the problems are not saved. Drop them, and open ${file.name}?`)
    )
      return;
    [this.collection, this.history] = [new Collection(base, id, problems), new UndoHistory()];
    keep("collection", base);
    this.collection.keep();
    this.list.use(this.collection);
    if (converted) notify(`These problems will be saved as an Olive collection, ${base.name}.`);
    if (this.isShown) this.enter();
  }

  async save() {
    await this.collection.save();
    this.collection.keep();
    this.list.update();
  }

  showDiagram() {
    const { board, stipulation, author, source } = this.collection.draft();
    const men = readMen(board);
    const whites = [...men.values()].filter((man) => colorOf(man) === "white").length;
    this.isAway = false;
    this.verdict.lines?.unmark();
    this.board.show(men);
    this.board.markLast(undefined);
    this.board.draw([]);
    const credits = [author, source].filter(Boolean).join("; ");
    fill(
      this.caption,
      html(
        "p",
        {},
        html("b", {}, `${stipulation} (${whites} + ${men.size - whites})`),
        " ",
        html("span", { title: credits }, credits),
      ),
    );
  }

  /** @param {string} words */
  showAway(words) {
    this.isAway = true;
    const caption = html(
      "p",
      {},
      html("b", {}, this.collection.draft().stipulation),
      " ",
      html("span", {}, words),
    );
    fill(
      this.caption,
      caption,
      button("Back to the diagram", () => this.showDiagram()),
    );
  }

  /** Shows the current problem, and asks for its verdict. */
  async refresh() {
    const { collection } = this;
    const [draft, refusal, { place }] = [collection.draft(), collection.refusal(), collection];
    collection.keep();
    this.showDiagram();
    this.list.update();
    this.mender.offer(null);
    for (const field of this.fields) {
      const text = draft[/** @type {DraftField} */ (field.dataset.field)];
      if (field.value !== text) field.value = text;
      field.readOnly = refusal !== null;
    }
    if (refusal) return this.verdict.clear(`Refused: ${refusal}.`);
    if (draft.board === BLANK.board || !this.isShown)
      return this.verdict.clear("Put men on the board, and the verdict follows each change.");
    const marks = await this.verdict.verify(draft);
    if (!marks) return;
    collection.marks[place] = worstMark(marks);
    collection.keep();
    this.list.update();
    if (marks.includes("cooked") || marks.includes("short")) this.mender.offer(draft);
  }
}
