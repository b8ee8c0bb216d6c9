// The Compose view: a diagram with its stipulation and twins, and a verdict that follows each change.

import { BLANK, Collection, taskOf } from "./collection.js";
import { CollectionList } from "./collection-list.js";
import { Editor } from "./editor.js";
import { MendPanel } from "./mend.js";
import { VerdictPanel, findingOf } from "./verdict.js";
import { OpenDocument, newStored } from "../../library/document.js";
import { Board } from "../../shared/board.js";
import { bind, button, fill, find, html } from "../../shared/dom.js";
import { colorOf, readMen, writeMen } from "../../shared/men.js";
import { copy, notify } from "../../shared/notices.js";
import { stepButtons, stepOfKey } from "../../shared/steps.js";
import { downloadDiagram, linkTo } from "../../shell/export.js";
import { withExtension } from "../../shell/files.js";
import { UndoHistory, undoOfKey } from "../../shell/undo.js";
import { spoken } from "../../shell/wording.js";

/** @import { Library } from "../../library/library.js" */
/** @import { Draft, DraftField, NamedFile, OpenedCollection, PartVerdict } from "../../shell/types.js" */

export class ComposeView {
  /**
   * @param {HTMLElement} view
   * @param {Library} library
   */
  constructor(view, library) {
    this.library = library;
    /** @type {OpenDocument | null} */
    this.document = null;
    this.collection = new Collection();
    /** The problem that the verdict is of, by its place and its task. */
    this.verified = "";
    this.title = find(view, ".name", HTMLElement);
    this.writesSolutions = find(view, "#with-solutions", HTMLInputElement);
    this.history = new UndoHistory();
    this.isShown = false;
    /** Whether the board shows a twin or a line, and not the diagram. */
    this.isAway = false;
    this.board = new Board();
    this.caption = html("div", { class: "standing", role: "status" });
    this.editor = new Editor(this.board, {
      draft: () => this.collection.draft(),
      change: (changes) => this.change(changes),
      regain: () => this.isAway && (this.showDiagram(), true),
    });
    fill(
      find(view, ".table", HTMLElement),
      this.caption,
      this.board.element,
      this.editor.palette,
      this.editor.transforms,
    );
    this.verdict = new VerdictPanel(find(view, "#verdict", HTMLElement), this.board, {
      shown: (words) => this.showAway(words),
      judged: (parts, draft) => this.judged(parts, draft),
    });
    find(view, "#verdict .steps", HTMLElement).append(...stepButtons((kind) => this.verdict.step(kind)));
    this.mender = new MendPanel(find(view, "#mend", HTMLElement), {
      take: ({ board, twins, options, solution }) => this.change({ board, twins, options, solution }),
      chosen: () => this.verdict.chosenLine(),
    });
    this.list = new CollectionList(find(view, "#collection", HTMLElement), this.collection, (place) =>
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
    [this.isShown, this.verified] = [true, ""];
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

  blank() {
    return new OpenDocument(newStored("problems", "Your problems"));
  }

  /**
   * @param {OpenDocument} next
   * @param {boolean} isUpdate
   */
  async prepare(next, isUpdate) {
    const collection = await Collection.of(next);
    return () => {
      if (isUpdate) collection.place = Math.max(Math.min(this.collection.place, collection.length - 1), 0);
      else this.verified = "";
      [this.collection, this.history] = [collection, new UndoHistory()];
      this.writesSolutions.parentElement?.toggleAttribute("hidden", !collection.isFile);
      this.list.use(collection);
      this.refresh();
      if (this.isShown) this.list.verifyAll();
    };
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
    collection.change({ ...fields, name: String(collection.place + 1) });
    this.refresh();
  }

  /**
   * Takes a pasted diagram. If the problem has men already, it stays, and a copy of it gets the diagram.
   * @param {string} board
   */
  paste(board) {
    const draft = this.collection.draft();
    if (draft.board === BLANK.board) return this.change({ board });
    this.add({ ...draft, board });
    notify(
      `The diagram is added as problem ${this.collection.place + 1}, with the fields of problem ${draft.name}.`,
    );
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
   * @param {NamedFile} file
   * @param {OpenedCollection} opened
   * @param {boolean} isFile It was not pasted.
   */
  async open(file, { converted }, isFile) {
    const base = converted ? { name: withExtension(file.name, "olv"), bytes: converted } : file;
    await this.library.add(
      "problems",
      isFile ? base.name : "Pasted problems",
      isFile ? { file: base } : { file: base, isPasted: true },
      isFile,
    );
    if (converted && isFile) notify(`These problems will be saved as an Olive collection, ${base.name}.`);
  }

  /** @param {URLSearchParams} link */
  openLink(link) {
    const fields = Object.fromEntries([...link].filter(([field]) => Object.hasOwn(BLANK, field)));
    const draft = { ...BLANK, ...fields, name: "1" };
    const name = [draft.author, draft.stipulation].filter(Boolean).join(", ");
    return this.library.add("problems", name, { drafts: { 0: draft } });
  }

  async save() {
    const faults = await this.collection.download(this.writesSolutions.checked);
    const lines = faults.map((fault) => `Problem ${fault.id}: ${spoken(fault.message)}.`);
    if (lines.length)
      notify(
        [
          "The file is saved without your changes to these problems. The library still has them.",
          ...lines,
        ].join("\n"),
        true,
      );
  }

  showDiagram() {
    const { board, stipulation, author, source, award } = this.collection.draft();
    const men = readMen(board);
    const whites = [...men.values()].filter((man) => colorOf(man) === "white").length;
    this.isAway = false;
    this.verdict.lines?.unmark();
    this.board.show(men);
    this.board.markLast(undefined);
    this.board.draw([]);
    // A problem that was not understood may have men that are not drawn.
    const count = this.collection.refusal() ? "" : ` (${whites} + ${men.size - whites})`;
    const credits = [author, source, award].filter(Boolean).join("; ");
    fill(
      this.caption,
      html("p", {}, html("b", {}, stipulation + count), " ", html("span", { title: credits }, credits)),
    );
  }

  /** @param {string} words */
  showAway(words) {
    this.isAway = true;
    this.editor.gestures.select(null);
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

  /** Shows the current problem, and asks for its verdict unless that is the one on show. */
  refresh() {
    const { collection } = this;
    const [draft, refusal] = [collection.draft(), collection.refusal()];
    collection.keep();
    this.editor.gestures.select(null);
    this.showDiagram();
    this.list.update();
    for (const field of this.fields) {
      const text = draft[/** @type {DraftField} */ (field.dataset.field)];
      if (field.value !== text) field.value = text;
      field.readOnly = refusal !== null;
    }
    const asked = collection.place + taskOf(draft);
    if (asked === this.verified) return;
    this.verified = asked;
    this.mender.offer(null);
    if (refusal) this.verdict.clear(`Refused: ${spoken(refusal)}. The board shows only orthodox men.`);
    else if (draft.board !== BLANK.board && this.isShown) this.verdict.verify(draft);
    else this.verdict.clear("Put men on the board, and the verdict follows each change.");
  }

  /**
   * @param {PartVerdict[]} parts
   * @param {Draft} draft
   */
  judged(parts, draft) {
    const { collection } = this;
    collection.findings[collection.place] = findingOf(parts, draft);
    collection.keep();
    this.list.update();
    if (parts.some(({ mark }) => mark === "cooked" || mark === "short")) this.mender.offer(draft);
  }
}
