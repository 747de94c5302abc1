// Draws tasks where a worker has placed them, so that no layout can freeze the page.

import { h } from './dom.js';
import { redraw } from './screen.js';
import { STATUSES } from './tasks.js';
import { agent, note, text } from './widgets.js';

/** @typedef {import('./tasks.js').Task} Task */
/** @typedef {import('./layout.js').Layout} Layout */
/** @typedef {import('./layout.js').Point} Point */
/**
 * @typedef {object} Scene
 * @property {string} planId
 * @property {import('./tasks.js').TaskSet} tasks
 * @property {Task[]} drawn
 * @property {Task} focus Scrolled into view when the layout changes.
 * @property {Task | undefined} chosen
 * @property {(id: string) => void} choose
 */

const BOX = { width: 168, height: 62 };
const ZOOMS = [0.4, 0.55, 0.7, 0.85, 1, 1.2];
const LEAST_READABLE_ZOOM = 0.8;

/** @type {Worker | undefined} */
let worker;
let isWorking = false;
/** @type {{key: string, planId: string, layout?: Layout}} */
let placed = { key: '', planId: '' };
/** Until a person zooms, the graph fits its card as far as it stays readable. @type {number | undefined} */
let chosenZoom;
let zoom = 1;

/** Asks for a layout if the shape has changed. Each answer causes a redraw, which asks again if need be. @param {Scene} scene */
function place({ planId, drawn }) {
  const ids = new Set(drawn.map((task) => task.id));
  const edges = drawn.flatMap((task) => task.dependencies.filter((id) => ids.has(id)).map((id) => [id, task.id]));
  const shape = { ids: [...ids], edges, box: BOX };
  const key = JSON.stringify([planId, shape]);
  if (key === placed.key || isWorking) return;
  const finish = (/** @type {Layout | undefined} */ layout) => {
    placed = { key, planId, layout };
    isWorking = false;
    redraw();
  };
  isWorking = true;
  worker ??= new Worker('layout.js', { type: 'module' });
  worker.onmessage = ({ data }) => finish(data);
  worker.onerror = () => {
    worker?.terminate();
    worker = undefined;
    finish(undefined);
    // The worker's files cannot be loaded while the server is away.
    setTimeout(() => (placed.key = ''), 1000);
  };
  worker.postMessage(shape);
}

/** @param {Scene} scene */
export function renderGraph(scene) {
  place(scene);
  const { layout } = placed;
  if (placed.planId !== scene.planId) return h('div.scroller', {}, note('Laying out…'));
  if (!layout) return note('The graph could not be laid out. The list has every task.');
  const room = document.querySelector('.scroller')?.clientWidth ?? layout.width;
  zoom = chosenZoom ?? Math.max(LEAST_READABLE_ZOOM, Math.min(1, (room - 1) / layout.width));
  const { critical, byId } = scene.tasks;
  const edges = layout.edges.map(({ from, to, points }) => {
    const isCritical = critical.get(to) === (critical.get(from) ?? NaN) + 1;
    const isNear = scene.chosen && [from, to].includes(scene.chosen.id);
    return h('path.edge', { class: isCritical ? 'critical' : isNear && 'near', d: curve(points) });
  });
  const style = { width: `${layout.width}px`, height: `${layout.height}px`, zoom };
  return h('div.scroller', {}, h('div.graph', { style },
    h('svg', { width: layout.width, height: layout.height, 'aria-hidden': 'true' }, edges),
    [...layout.corners].map(([id, corner]) => {
      const task = byId.get(id);
      return task && node(task, corner, layout, scene);
    })));
}

/** @param {Task} task @param {Point} corner @param {Layout} layout @param {Scene} scene */
function node(task, { x, y }, layout, { tasks, focus, chosen, choose }) {
  const { tone, label } = STATUSES[task.status];
  const isCritical = tasks.critical.has(task.id);
  const undrawn = [...task.dependencies, ...tasks.dependentsOf(task.id)].filter((id) => !layout.corners.has(id)).length;
  return h('button.node', {
    key: task.id,
    class: isCritical ? `${tone} on-path` : tone,
    style: { left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` },
    title: isCritical ? `${task.name}\non the critical path` : task.name,
    reveal: task === focus && `${placed.key} ${chosenZoom}`,
    'aria-pressed': String(task === chosen),
    onclick: () => choose(task.id),
  },
  h('span.name', {}, text(task.name)),
  h('small', {}, h('span.status', {}, label), task.assignedTo && agent(task.assignedTo),
    undrawn > 0 && h('span.aside', { title: 'Links to tasks that are not drawn' }, `+${undrawn}`)));
}

/** A line through the points that is level at each, ending in an arrowhead. @param {Point[]} points */
function curve(points) {
  const steps = points.slice(1).map(({ x, y }, index) => {
    const middle = (points[index].x + x) / 2;
    return `C${middle} ${points[index].y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${steps.join('')}m-5 -4l5 4l-5 4`;
}

export function renderZoom() {
  const button = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {() => number | undefined} */ next) => {
    const onclick = () => {
      chosenZoom = next() ?? zoom;
      redraw();
    };
    return h('button', { 'aria-label': label, title: label, onclick }, sign);
  };
  return h('span.segments', {},
    button('−', 'Zoom out', () => ZOOMS.findLast((step) => step < zoom)),
    button('+', 'Zoom in', () => ZOOMS.find((step) => step > zoom)));
}
