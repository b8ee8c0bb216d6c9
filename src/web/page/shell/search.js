// One search at a time, with its progress and a button that stops it.

import { ask, listen } from "./api.js";
import { button, html } from "../shared/dom.js";
import { capitalised } from "../shared/notices.js";
import { sentence } from "./wording.js";

/** @import { Progress } from "./types.js" */

/**
 * How a search ended. One that was `replaced` by another question must change nothing on the page.
 * @typedef {"done" | "stopped" | "time" | "failed" | "replaced"} End
 */

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

export class Search {
  /** @param {string} label What it does, as in "Verifying". */
  constructor(label) {
    this.label = label;
    this.request = new AbortController();
    /** @type {number | null} The server's name for it. */
    this.number = null;
    this.isToStop = false;
    this.bar = html("progress", { "aria-label": label });
    this.words = html("span");
    this.stopper = button("Stop", () => this.stop());
    this.element = html("div", { class: "search" }, this.bar, this.words, this.stopper);
    this.rest("");
  }

  /**
   * Cancels the last search, and starts another.
   * @param {string} route
   * @param {unknown} request
   * @param {(event: any) => void} each Hears the search's own lines, and none after it is cancelled.
   * @param {number} delay In milliseconds, so that a question that is soon replaced is never sent.
   * @returns {Promise<End>}
   */
  async run(route, request, each, delay = 0) {
    this.cancel();
    const { signal } = this.request;
    [this.element.dataset.state, this.element.hidden, this.words.textContent] = [
      "running",
      false,
      `${this.label}…`,
    ];
    this.bar.removeAttribute("value");
    try {
      if (delay) await new Promise((resume) => setTimeout(resume, delay));
      for await (const event of listen(route, request, signal)) {
        signal.throwIfAborted();
        if (event.error) throw new Error(event.error.message);
        if (event.end) {
          this.rest({ stopped: "Stopped.", time: "The time ran out." }[String(event.end)] ?? "");
          return event.end;
        }
        if (event.progress) this.advance(event.progress);
        else if (event.search === undefined) each(event);
        else this.number = event.search;
        if (this.isToStop) this.stop();
      }
      throw new Error("the search broke off");
    } catch (error) {
      if (signal.aborted) return "replaced";
      this.fail(error);
      return "failed";
    }
  }

  /** @param {Progress} progress */
  advance({ seconds, nodes, fraction, stage }) {
    if (fraction > 0) this.bar.value = fraction;
    const counted = nodes ? `, ${COMPACT.format(nodes)} positions` : "";
    this.words.textContent = `${capitalised(stage) || this.label}: ${Math.floor(seconds)} s${counted}`;
  }

  /** @param {unknown} error */
  fail(error) {
    this.rest(sentence(error), "failed");
  }

  /** @param {string} words */
  rest(words, state = "over") {
    [this.element.dataset.state, this.element.hidden, this.words.textContent] = [state, !words, words];
  }

  /** Ends the search with what it has found. */
  stop() {
    this.isToStop = this.number === null;
    if (!this.isToStop) ask("stop", { search: this.number }).catch(() => {});
  }

  /** Drops the request, by which the server knows to end the search. */
  cancel() {
    this.request.abort();
    [this.request, this.number, this.isToStop] = [new AbortController(), null, false];
    this.rest("");
  }
}
