// Choosing a game: one of the usual ones, or any rule words.

import { button, fill, html } from "../shared/dom.js";

/** @import { RuleWord } from "../shell/types.js" */

/** @type {Record<string, string>} */
const GAMES = {
  italian: "Italian progressive",
  scottish: "Scottish progressive",
  english: "English progressive",
  logical: "Logical progressive",
  losing: "Progressive losing",
  "take-all": "Progressive Take-All",
  poc: "P.O.C.",
  fibonacci: "Fibonacci",
  "one-switch": "Fibonacci: one switch",
  "double-trouble": "Fibonacci: double trouble",
  "no-forced-captures": "Fibonacci: no forced captures",
  "forced-captures-a": "Fibonacci: forced captures A",
  "forced-captures-b": "Fibonacci: forced captures B",
};

const OTHER = "other";

/** @param {string} rules */
export const gameName = (rules) => GAMES[rules] ?? rules;

export class RulesPicker {
  /**
   * @param {HTMLElement} place
   * @param {RuleWord[]} words
   * @param {{chosen?: () => void, any?: string}} settings `any` names a first choice that gives no rules.
   */
  constructor(place, words, { chosen, any } = {}) {
    const summary = (/** @type {string} */ rules) => words.find(({ name }) => name === rules)?.summary ?? "";
    const options = Object.entries(GAMES).map(([value, name]) =>
      html("option", { value, title: summary(value) }, name),
    );
    const [first, last] = [
      any && html("option", { value: "" }, any),
      html("option", { value: OTHER }, "Other rule words…"),
    ];
    this.menu = html("select", { "aria-label": "Game" }, first, ...options, last);
    const title = `Joined by commas: ${words.map(({ name }) => name).join(", ")}`;
    this.words = html("input", {
      "aria-label": "Rule words",
      placeholder: "english,italian",
      title,
      hidden: "",
    });
    this.menu.addEventListener("change", () => {
      this.words.hidden = this.menu.value !== OTHER;
      if (this.words.hidden) chosen?.();
      else this.words.focus();
    });
    this.words.addEventListener("change", () => chosen?.());
    // The shell hears this event, and teaches the game.
    const teach = () => place.dispatchEvent(new CustomEvent("rules", { detail: this.value, bubbles: true }));
    fill(place, this.menu, this.words, !any && button("Rules", teach));
  }

  get value() {
    return this.menu.value === OTHER ? this.words.value.trim() : this.menu.value;
  }

  set value(rules) {
    this.words.hidden = rules in GAMES || !rules;
    [this.menu.value, this.words.value] = this.words.hidden ? [rules, ""] : [OTHER, rules];
  }
}
