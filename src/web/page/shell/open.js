// Opening what is pasted, dropped or chosen. The server reads it, and tells games from problems.

import { ask, placed } from "./api.js";
import { bind, find } from "../shared/dom.js";
import { base64 } from "./files.js";
import { sentence, spoken } from "./wording.js";
import { notify } from "../shared/notices.js";
import { RulesPicker, gameName } from "../game/rules-picker.js";

/** @import { NamedFile, Opened, Start } from "./types.js" */

/**
 * Where things go once they are read.
 * @typedef {object} Destinations
 * @property {(file: NamedFile, opened: Opened, isFile: boolean) => Promise<void>} show
 * @property {(text: string, bytes: string) => Promise<boolean>} reply Adds plies that go on with the game on the board, and says if they do.
 * @property {(board: string) => boolean} diagram Takes a bare board if a problem is being composed, and says if it did.
 * @property {() => string} rules Those of the game that is being analysed.
 */

const OWN_LINK = /^\S*(#(?:analyse|compose)\?\S*)$/;
const BARE_FEN = /^(?:[1-8a-z]+\/){7}[1-8a-z]+(?: [^\s;]+){0,5}$/i;

export class Opener {
  /**
   * @param {Start} start
   * @param {Destinations} destinations
   */
  constructor({ words, largestFile }, destinations) {
    this.largestFile = largestFile;
    this.destinations = destinations;
    const dialog = (this.dialog = find(document, "#open", HTMLDialogElement));
    this.text = find(dialog, "textarea", HTMLTextAreaElement);
    this.series = find(dialog, "#series", HTMLInputElement);
    this.refusal = find(dialog, ".refusal", HTMLElement);
    this.picker = new RulesPicker(find(dialog, ".rules", HTMLElement), words, { any: "Whichever fits" });
    const chooser = find(dialog, "[type=file]", HTMLInputElement);
    chooser.addEventListener("change", async () => {
      await this.attempt(chooser.files?.[0]);
      chooser.value = "";
    });
    bind(dialog, {
      choose: () => chooser.click(),
      read: () => this.attempt(this.text.value),
      close: () => dialog.close(),
    });
    document.addEventListener("paste", ({ target, clipboardData }) => {
      if (target instanceof Element && target.closest("input, textarea")) return;
      this.attempt(clipboardData?.files[0] ?? clipboardData?.getData("text"));
    });
    document.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    );
    document.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.attempt(event.dataTransfer.files[0]);
    });
  }

  /** Opens the dialog, with the game and the series unset. */
  ask() {
    [this.refusal.textContent, this.picker.value, this.series.value] = ["", "", ""];
    this.dialog.showModal();
    this.text.select();
  }

  /**
   * What is refused stays in the dialog, with the cause.
   * @param {File | string | undefined} source
   */
  async attempt(source) {
    if (!source) return;
    const isAsked = this.dialog.open;
    try {
      const [rules, series] = isAsked ? [this.picker.value, Number(this.series.value)] : [];
      await this.open(source, rules || null, series || null);
      this.dialog.close();
    } catch (error) {
      if (!isAsked) this.ask();
      if (typeof source === "string") this.text.value = source;
      this.refusal.textContent = `${source instanceof File ? `${source.name}: ` : ""}${sentence(error)}`;
    }
  }

  /**
   * @param {File | string} source
   * @param {string | null} rules
   * @param {number | null} series
   */
  async open(source, rules, series = null) {
    const link = typeof source === "string" && OWN_LINK.exec(source.trim())?.[1];
    if (link) return location.assign(link);
    const fen = typeof source === "string" && BARE_FEN.exec(source.trim())?.[0];
    if (fen && !rules && !series && this.destinations.diagram(fen.split(" ")[0])) return;
    if (fen) rules ??= this.destinations.rules();
    const blob = new Blob([source]);
    if (blob.size > this.largestFile) throw new Error(`it is larger than ${this.largestFile / 2 ** 20} MiB`);
    const bytes = await base64(blob);
    const isFile = source instanceof File;
    if (!isFile && !rules && !series && (await this.destinations.reply(source, bytes))) return;
    await this.read({ name: isFile ? source.name : "pasted.txt", bytes }, rules, series, isFile);
  }

  /**
   * @param {NamedFile} file
   * @param {string | null} rules
   * @param {number | null} series
   */
  async read(file, rules, series = null, isFile = true) {
    /** @type {Opened} */
    const opened = await ask("open", { bytes: file.bytes, rules, series });
    await this.destinations.show(file, opened, isFile);
    if (opened.games.length && !rules)
      notify(`It is read as ${gameName(opened.games[0].record.game.rules)}.`);
    if (opened.faults.length)
      notify(
        `Not all of ${file.name} could be read:\n${opened.faults.map(placed).map(spoken).join("\n")}`,
        true,
      );
  }
}
