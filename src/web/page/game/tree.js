// A game with its variations. The first child of each node continues its line.

/** @import { Game, GameRecord, Position, Step } from "../shell/types.js" */

/**
 * What is written about a ply. The root has only a comment.
 * @typedef {object} Notes
 * @property {string[]} [marks] Such as `!?`.
 * @property {string} [before] The comment before the first ply of a variation.
 * @property {string} [comment]
 * @property {Position["result"]} [result] At the last ply of a game, the result that its players state.
 */

/**
 * A ply, with the position after it. The root has no ply.
 * @typedef {Step & Notes & {parent: TreeNode | null, children: TreeNode[]}} TreeNode
 */

/**
 * A tree as JSON. Each node names its parent by its place in the list, and `tags` are those of PGN.
 * @typedef {{game: Game, tags?: Record<string, string>, nodes: (Step & Notes & {parent: number})[], current: number}} SavedTree
 */

export class Tree {
  /**
   * @param {Game} game It leads to the root.
   * @param {Position} position
   */
  constructor(game, position) {
    this.game = game;
    /** @type {Record<string, string>} */
    this.tags = {};
    /** @type {TreeNode} */
    this.root = { uci: "", text: "", position, parent: null, children: [] };
    this.current = this.root;
  }

  /** @param {SavedTree} saved */
  static restore({ game, tags, nodes: [root, ...others], current }) {
    const tree = new Tree(game, root.position);
    tree.tags = tags ?? {};
    Object.assign(tree.root, { comment: root.comment, result: root.result });
    const nodes = [tree.root];
    for (const { parent, ...step } of others) {
      nodes.push({ ...step, parent: nodes[parent], children: [] });
      nodes[parent].children.push(nodes[nodes.length - 1]);
    }
    tree.current = nodes[current];
    return tree;
  }

  /**
   * The record of a game with no variations.
   * @param {Game} game
   * @param {Record<string, string>} tags
   * @returns {GameRecord}
   */
  static recordOf(game, tags = {}) {
    const nodes = [{}, ...game.plies.map((uci, parent) => ({ parent, uci }))];
    return { game: { ...game, plies: [] }, tags, nodes };
  }

  /** @returns {SavedTree} */
  toJSON() {
    const nodes = [this.root];
    for (const node of nodes) nodes.push(...node.children);
    const places = new Map(nodes.map((node, place) => [node, place]));
    /** @param {TreeNode} node */
    const saved = (node) => ({ ...node, children: undefined, parent: places.get(node.parent ?? node) ?? 0 });
    const { game, tags, current } = this;
    return { game, tags, nodes: nodes.map(saved), current: places.get(current) ?? 0 };
  }

  /**
   * The game's record, as the server takes it.
   * @returns {GameRecord}
   */
  record() {
    const nodes = this.toJSON().nodes.map((node) => {
      const { parent, uci, marks, before, comment, result } = node;
      return { parent, uci: uci || undefined, marks, before, comment, result };
    });
    return { game: this.game, tags: this.tags, nodes };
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

  /**
   * Adds the plies of another tree with the same start, and its notes where this one has none.
   * @param {Tree} other
   */
  merge(other) {
    this.tags = { ...other.tags, ...this.tags };
    const pairs = [[this.root, other.root]];
    for (const [own, { marks, before, comment, result, children }] of pairs) {
      own.marks = own.marks?.length ? own.marks : marks;
      own.before ||= before;
      own.comment ||= comment;
      own.result ??= result;
      pairs.push(...children.map((child) => [this.add(own, child), child]));
    }
  }

  /**
   * The root, and the node of each of these plies as far as the tree has them.
   * @param {string[]} plies
   */
  along(plies) {
    const nodes = [this.root];
    for (const ply of plies) {
      const next = nodes[nodes.length - 1].children.find(({ uci }) => uci === ply);
      if (!next) break;
      nodes.push(next);
    }
    return nodes;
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
