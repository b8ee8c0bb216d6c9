// Plies as arrows, on a board of 8 by 8 units.

import { svg } from "./dom.js";
import { SKIP } from "./men.js";

/** @typedef {{plies: string[], kind: "advice" | "threat"}} Arrows */

/**
 * The arrows of a line, numbered if there are several. Each bends to its left, so that a return does not hide it.
 * @param {Arrows} arrows
 * @param {(square: string) => [number, number]} place A square's column and row.
 */
export function drawArrows({ plies, kind }, place) {
  const [shafts, labels] = [svg("g", { class: "shafts" }), svg("g")];
  for (const [index, ply] of plies.entries()) {
    if (ply === SKIP) continue;
    const [[x0, y0], [x1, y1]] = [ply.slice(0, 2), ply.slice(2, 4)].map((square) =>
      place(square).map((it) => it + 0.5),
    );
    const repeats = plies.slice(0, index).filter((earlier) => earlier === ply).length;
    const [length, bend] = [Math.hypot(x1 - x0, y1 - y0), plies.length > 1 ? 0.16 + 0.3 * repeats : 0];
    const [alongX, alongY] = [(x1 - x0) / length, (y1 - y0) / length];
    const [midX, midY] = [(x0 + x1) / 2 + bend * alongY, (y0 + y1) / 2 - bend * alongX];
    const [pullX, pullY] = [midX + bend * alongY, midY - bend * alongX];
    const angle = Math.atan2(y1 - pullY, x1 - pullX);
    const shaft = `M${x0} ${y0}Q${pullX} ${pullY} ${x1 - 0.36 * Math.cos(angle)} ${y1 - 0.36 * Math.sin(angle)}`;
    const transform = `translate(${x1} ${y1}) rotate(${(angle * 180) / Math.PI})`;
    const head = svg("path", { class: "head", d: "M-.06 0l-.32-.17v.34z", transform });
    shafts.append(svg("g", { class: "arrow" }, svg("path", { class: "shaft", d: shaft }), head));
    if (plies.length === 1) continue;
    const at = `translate(${midX - 0.1 * alongX} ${midY - 0.1 * alongY}) scale(.01)`;
    labels.append(
      svg("g", { transform: at }, svg("circle", { r: 15 }), svg("text", { y: 7 }, String(index + 1))),
    );
  }
  return svg("g", { class: kind }, shafts, labels);
}
