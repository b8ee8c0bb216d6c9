"use strict";
const SVG = "http://www.w3.org/2000/svg", SIDE = 40, MARGIN = 16;
const shapes = {};
for (const man of document.querySelectorAll("#men [data-man]")) shapes[man.dataset.man[0]] = man;

const corner = square => [MARGIN + SIDE * (square.charCodeAt(0) - 97), SIDE * (8 - square[1])];

// Plays a ply in UCI, which is known to be legal, on a map from squares to letters.
function play(men, ply) {
  if (ply === "0000") return;
  const from = ply.slice(0, 2), to = ply.slice(2, 4), man = men.get(from);
  const across = to.charCodeAt(0) - from.charCodeAt(0), role = man.toLowerCase();
  if (role === "p" && across && !men.has(to)) men.delete(to[0] + from[1]);
  if (role === "k" && Math.abs(across) === 2) play(men, (across > 0 ? "h_f_" : "a_d_").replaceAll("_", from[1]));
  men.delete(from);
  men.set(to, !ply[4] ? man : man === role ? ply[4] : ply[4].toUpperCase());
}

function arrow(ply) {
  const [[x0, y0], [x1, y1]] = [ply.slice(0, 2), ply.slice(2, 4)].map(corner);
  const path = document.createElementNS(SVG, "path"), end = Math.hypot(x1 - x0, y1 - y0) - 10;
  const angle = Math.atan2(y1 - y0, x1 - x0) * 180 / Math.PI;
  path.setAttribute("d", `M0 -2H${end - 12}v-5L${end} 0l-12 7v-5H0z`);
  path.setAttribute("transform", `translate(${x0 + SIDE / 2} ${y0 + SIDE / 2}) rotate(${angle})`);
  path.setAttribute("fill", "#1558b0cc");
  path.classList.add("arrow");
  return path;
}

// The state of one card: a line, and how many of its own plies are played.
class Card {
  constructor(section) {
    this.board = section.querySelector("svg");
    this.start = [...this.board.querySelectorAll("[data-man]")].map(({dataset: {man}}) => [man.slice(1), man[0]]);
    this.lines = [...section.querySelectorAll("li")];
    [this.line, this.played] = [this.lines[0], 0];
  }

  plies(line) { return [...line.querySelectorAll("[data-ply]")]; }
  before(line) { return this.lines[line.dataset.from]; }
  after(line) {
    const next = this.lines.filter(other => this.before(other) === line);
    return next.find(other => other.style.marginLeft === line.style.marginLeft) ?? next[0];
  }

  step(kind) {
    const length = () => this.plies(this.line).length;
    if (kind === "on" && this.played === length() && this.after(this.line)) {
      [this.line, this.played] = [this.after(this.line), 0];
    }
    if (kind === "on") this.played = Math.min(this.played + 1, length());
    if (kind === "back") this.played = Math.max(this.played - 1, 0);
    if (kind === "back" && this.played === 0 && this.before(this.line)) {
      this.line = this.before(this.line);
      this.played = length();
    }
    while (kind === "start" && this.before(this.line)) this.line = this.before(this.line);
    while (kind === "end" && this.after(this.line)) this.line = this.after(this.line);
    if (kind === "up" || kind === "down") {
      this.line = this.lines[this.lines.indexOf(this.line) + (kind === "up" ? -1 : 1)] ?? this.line;
    }
    if (kind !== "on" && kind !== "back") this.played = kind === "end" ? length() : 0;
  }

  show() {
    const plies = this.plies(this.line).slice(0, this.played), men = new Map(this.start);
    for (let line = this.before(this.line); line; line = this.before(line)) plies.unshift(...this.plies(line));
    for (const ply of plies) play(men, ply.dataset.ply);
    for (const old of this.board.querySelectorAll("[data-man], .arrow")) old.remove();
    for (const [square, letter] of men) {
      const man = this.board.appendChild(shapes[letter].cloneNode(true));
      man.dataset.man = letter + square;
      man.setAttribute("transform", `translate(${corner(square).join(" ")})`);
    }
    const last = plies.at(-1), list = this.line.parentElement;
    if (last && last.dataset.ply !== "0000") this.board.append(arrow(last.dataset.ply));
    for (const old of list.querySelectorAll(".chosen, .now")) old.classList.remove("chosen", "now");
    this.line.classList.add("chosen");
    last?.classList.add("now");
    const top = this.line.offsetTop, bottom = top + this.line.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(top, Math.max(bottom, list.scrollTop));
  }
}

const cards = new Map();
function act(section, action) {
  if (!section?.querySelector("li")) return false;
  if (!cards.has(section)) cards.set(section, new Card(section));
  action(cards.get(section));
  cards.get(section).show();
  return true;
}

document.addEventListener("click", ({target}) => {
  const line = target.closest("section li"), step = target.dataset.step;
  if (line || step) act(target.closest("section"), card => {
    if (step) return card.step(step);
    [card.line, card.played] = [line, card.plies(line).indexOf(target) + 1];
  });
});

const KEYS = {ArrowRight: "on", ArrowLeft: "back", ArrowUp: "up", ArrowDown: "down", Home: "start", End: "end"};
document.addEventListener("keydown", event => {
  const step = KEYS[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  // With no card in focus the keys that scroll still do, and the other two serve the first card.
  const first = step === "on" || step === "back" ? document.querySelector("section") : null;
  if (act(event.target.closest("section") ?? first, card => card.step(step))) event.preventDefault();
});
