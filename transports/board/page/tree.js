// The paths that are held, as a tree.

import { h } from './dom.js';
import { byName, number } from './format.js';
import { agent, branch, code, some } from './widgets.js';

/** @typedef {{children: Map<string, Tree>, holders: Set<string>, size: number, sorted?: [string, Tree][]}} Tree */

// A folder with more paths than this starts shut.
const SMALL_FOLDER = 30;

/** @returns {Tree} */
const sprout = () => ({ children: new Map(), holders: new Set(), size: 0 });

/** `size` counts the distinct paths at or under a node. @param {import('./api.js').Span[]} intents */
export function growTree(intents) {
  const root = sprout();
  for (const { files, environmentId, agent: holder } of intents) {
    for (const path of files) {
      const names = path.match(/[^/]+\/?/g) ?? [path];
      const trail = [root];
      let node = root;
      for (const name of environmentId ? [`${environmentId}: `, ...names] : names) {
        const child = node.children.get(name) ?? sprout();
        node.children.set(name, child);
        trail.push((node = child));
      }
      if (!node.holders.size) for (const step of trail) step.size += 1;
      node.holders.add(holder);
    }
  }
  return root;
}

/** @param {Tree} root */
export const renderTree = (root) => h('div.tree', {}, level(root, '', root.size <= SMALL_FOLDER));

/** @param {Tree} parent @param {string} prefix @param {boolean} startsOpen @returns {import('./dom.js').Child[]} */
function level(parent, prefix, startsOpen) {
  const isFile = (/** @type {Tree} */ node) => Number(!node.children.size);
  parent.sorted ??= [...parent.children].sort(([a, x], [b, y]) => isFile(x) - isFile(y) || byName(a, b));
  return some(`tree ${prefix}`, parent.sorted, SMALL_FOLDER, ([name, node]) => {
    const holders = [...node.holders];
    const row = [
      h('span.clip', { title: prefix + name }, code(name)),
      h('span.holders', {}, holders.slice(0, 2).map(agent), holders.length > 2 && `+${number(holders.length - 2)}`,
        !holders.length && h('span.aside', {}, number(node.size))),
    ];
    if (isFile(node)) return h('div.leaf', { key: name }, row);
    const isOnlyChild = parent.children.size === 1;
    return branch(`tree ${prefix}${name}`, row, () => level(node, prefix + name, startsOpen), startsOpen || isOnlyChild);
  });
}
