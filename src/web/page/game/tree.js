// A game with its variations. The first child of each node continues its line.

/** @import { Game, Position, Step } from "../shell/types.js" */

/**
 * A ply, with the position after it. The root has no ply.
 * @typedef {Step & {parent: TreeNode | null, children: TreeNode[], sign?: string}} TreeNode
 */

/**
 * A tree as JSON. Each node names its parent by his place in the list.
 * @typedef {{game: Game, nodes: (Step & {parent: number, sign?: string})[], current: number}} SavedTree
 */

export class Tree {
  /**
   * @param {Game} game It leads to the root.
   * @param {Position} position
   */
  constructor(game, position) {
    this.game = game;
    /** @type {TreeNode} */
    this.root = { uci: "", text: "", position, parent: null, children: [] };
    this.current = this.root;
  }

  /** @param {SavedTree} saved */
  static restore({ game, nodes: [root, ...others], current }) {
    const tree = new Tree(game, root.position);
    const nodes = [tree.root];
    for (const { parent, ...step } of others) nodes.push(tree.add(nodes[parent], step));
    tree.current = nodes[current];
    return tree;
  }

  /** @returns {SavedTree} */
  toJSON() {
    const nodes = [this.root];
    for (const node of nodes) nodes.push(...node.children);
    const places = new Map(nodes.map((node, place) => [node, place]));
    /** @param {TreeNode} node */
    const saved = ({ uci, text, position, sign, parent }) => ({
      uci,
      text,
      position,
      sign,
      parent: places.get(parent ?? this.root) ?? 0,
    });
    return { game: this.game, nodes: nodes.map(saved), current: places.get(this.current) ?? 0 };
  }

  /**
   * The child with this ply, which is made if there is none.
   * @param {TreeNode} parent
   * @param {Step} step
   */
  add(parent, step) {
    const known = parent.children.find((child) => child.uci === step.uci);
    return known ?? parent.children[parent.children.push({ ...step, parent, children: [] }) - 1];
  }

  /**
   * Adds a line, and gives its last node.
   * @param {TreeNode} node
   * @param {Step[]} steps
   */
  extend(node, steps) {
    for (const step of steps) node = this.add(node, step);
    return node;
  }

  /** The plies from the root to a node. */
  path(node = this.current) {
    const nodes = [];
    for (let each = node; each.parent; each = each.parent) nodes.push(each);
    return nodes.reverse();
  }

  /**
   * The game up to a node.
   * @returns {Game}
   */
  gameTo(node = this.current) {
    return { ...this.game, plies: [...this.game.plies, ...this.path(node).map(({ uci }) => uci)] };
  }

  /** The last node of a node's line. */
  end(node = this.current) {
    while (node.children.length) node = node.children[0];
    return node;
  }

  /**
   * Where the nearest variation before or after the current one starts.
   * @param {number} direction
   */
  sibling(direction) {
    const fork = this.path().findLast((node) => Number(node.parent?.children.length) > 1);
    const siblings = fork?.parent?.children;
    return fork && siblings?.[siblings.indexOf(fork) + direction];
  }

  /** Takes out a node and all that follows it, and goes to its parent. */
  remove(node = this.current) {
    this.current = node.parent ?? node;
    this.current.children = node.parent ? node.parent.children.filter((child) => child !== node) : [];
  }

  /** Makes the current line the main one. */
  promote() {
    for (const node of this.path())
      node.parent?.children.sort((one, other) => Number(other === node) - Number(one === node));
  }
}
