// A tree as a list: a row for each turn, with the variations under the row in which they start.

import { button, fill, html, reveal } from "../shared/dom.js";
import { bareText, turnNumber } from "./turns.js";

/** @import { Tree, TreeNode } from "./tree.js" */

/**
 * @param {HTMLElement} list
 * @param {Tree} tree
 * @param {(node: TreeNode) => void} go
 */
export function showMoves(list, tree, go) {
  const hadFocus = list.contains(document.activeElement);

  /** @param {string | undefined} text */
  const comment = (text) => (text ? [html("span", { class: "comment" }, text)] : []);

  /** @param {TreeNode} node */
  const ply = (node) => {
    const [text, isCurrent] = [bareText(node.text), node === tree.current];
    const mover = text !== node.text && node.parent?.position.mover;
    const face = [
      mover && html("i", { class: `swatch ${mover}`, role: "img", "aria-label": mover }),
      text,
      ...(node.marks ?? []).map((mark) => html(mark.startsWith("?") ? "b" : "span", {}, mark)),
    ];
    return button(
      face,
      () => go(node),
      isCurrent ? { class: "now", "aria-current": "step" } : { tabindex: "-1" },
    );
  };

  /**
   * @param {TreeNode | undefined} node
   * @returns {HTMLElement[]}
   */
  const line = (node) => {
    const rows = [];
    let [plies, number] = [html("span"), 0];
    for (; node?.parent; node = node.children.at(0)) {
      const { position, children } = node.parent;
      if (turnNumber(position) !== number) {
        [plies, number] = [html("span", {}, position.played > 0 && "…"), turnNumber(position)];
        rows.push(
          html(
            "div",
            { class: "turn" },
            html("i", { class: position.series ? position.chooser : "" }, String(number)),
            plies,
          ),
        );
      }
      plies.append(...comment(node.before), ply(node), ...comment(node.comment));
      if (children[0] === node)
        rows.push(...children.slice(1).map((other) => html("div", { class: "variation" }, ...line(other))));
    }
    return rows;
  };

  const { result, position: last } = tree.end(tree.root);
  fill(
    list,
    ...comment(tree.root.comment),
    ...line(tree.root.children.at(0)),
    result && result !== last.result && html("b", { class: "result" }, result),
  );
  const current = list.querySelector(".now");
  if (!(current instanceof HTMLElement)) return list.scrollTo(0, 0);
  reveal(list, current);
  if (hadFocus) current.focus({ preventScroll: true });
}
