// The worker that places a graph's boxes and edges, with dagre.

import { Graph, layout } from './dagre.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{ids: string[], edges: [string, string][], box: {width: number, height: number}}} Shape */
/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Map<string, Point>} corners The top left of each box.
 * @property {{from: string, to: string, points: Point[]}[]} edges
 */

/** @param {Shape} shape @returns {Layout} */
function place({ ids, edges, box }) {
  // dagre keeps nodes in plain objects, where a task called "constructor" would not be safe.
  const names = new Map(ids.map((id, index) => [id, `n${index}`]));
  const nameOf = (/** @type {string} */ id) => names.get(id) ?? '';
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 18, edgesep: 10, ranksep: 44, marginx: 20, marginy: 20 });
  for (const id of ids) graph.setNode(nameOf(id), { ...box });
  for (const [from, to] of edges) graph.setEdge(nameOf(from), nameOf(to), {});
  layout(graph);

  const offCentre = (/** @type {string} */ id, /** @type {number} */ right, down = 0) => {
    const { x, y } = graph.node(nameOf(id));
    return { x: x + (right * box.width) / 2, y: y + (down * box.height) / 2 };
  };
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    corners: new Map(ids.map((id) => [id, offCentre(id, -1, -1)])),
    edges: edges.map(([from, to]) => {
      // Every second point lies in a column of boxes, which the edge must cross level to miss them.
      const crossings = graph.edge(nameOf(from), nameOf(to)).points.slice(1, -1).filter((_, index) => index % 2);
      const level = crossings.flatMap(({ x, y }) => [{ x: x - box.width / 2, y }, { x: x + box.width / 2, y }]);
      return { from, to, points: [offCentre(from, 1), ...level, offCentre(to, -1)] };
    }),
  };
}

onmessage = ({ data }) => postMessage(place(data));
