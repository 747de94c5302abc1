// The paths that are held, as a tree. A folder is worked out only once it is opened.

import { h } from './dom.js';
import { byName, groupBy, number } from './format.js';
import { agent, branch, code, some } from './widgets.js';

// With more paths than this, folders start shut.
const FEW_PATHS = 30;

export class Tree {
  /** @type {Tree[] | undefined} */
  #children;

  /** @param {import('./api.js').Span[]} intents */
  static of(intents) {
    /** @type {Map<string, string[]>} */
    const holdersByPath = new Map();
    for (const { files, environmentId, agent: holder } of intents) {
      for (const file of files) {
        const path = environmentId ? `(${environmentId})/${file}` : file;
        if (!holdersByPath.get(path)?.push(holder)) holdersByPath.set(path, [holder]);
      }
    }
    return new Tree('', [...holdersByPath.keys()], holdersByPath);
  }

  /** @param {string} path @param {string[]} held The held paths at or under it. @param {Map<string, string[]>} holdersByPath */
  constructor(path, held, holdersByPath) {
    this.path = path;
    this.held = held;
    this.holdersByPath = holdersByPath;
    this.isLeaf = held.length === 1 && held[0] === path;
  }

  /** Folders first. @returns {Tree[]} */
  get children() {
    const nextStep = (/** @type {string} */ path) => path.slice(0, path.indexOf('/', this.path.length) + 1 || undefined);
    return (this.#children ??= [...groupBy(this.held.filter((path) => path !== this.path), nextStep)]
      .map(([path, held]) => new Tree(path, held, this.holdersByPath))
      .sort((a, b) => Number(a.isLeaf) - Number(b.isLeaf) || byName(a.path, b.path)));
  }
}

/** @param {Tree} root */
export const renderTree = (root) => h('div.tree', {}, level(root, root.held.length <= FEW_PATHS));

/** @param {Tree} parent @param {boolean} startsOpen @returns {import('./dom.js').Child[]} */
function level(parent, startsOpen) {
  return some(`tree ${parent.path}`, parent.children, FEW_PATHS, (node) => {
    const holders = [...new Set(node.holdersByPath.get(node.path))];
    const row = [
      h('span.clip', { title: node.path }, code(node.path.slice(parent.path.length))),
      h('span.holders', {}, holders.slice(0, 2).map(agent), holders.length > 2 && `+${number(holders.length - 2)}`,
        !holders.length && h('span.aside', {}, number(node.held.length))),
    ];
    if (node.isLeaf) return h('div.leaf', { key: node.path }, row);
    return branch(`tree ${node.path}`, row, () => level(node, startsOpen), startsOpen || parent.children.length === 1);
  });
}
