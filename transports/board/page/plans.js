// Plans: one plan's progress, its graph, and its tasks.

import { call } from './api.js';
import { h } from './dom.js';
import { count, number, percent } from './format.js';
import { renderGraph, renderZoom } from './graph.js';
import { redraw, reload } from './screen.js';
import { STATUSES, TaskSet } from './tasks.js';
import { agent, badge, card, code, empty, Filter, note, paths, some, text } from './widgets.js';

/** @typedef {import('./tasks.js').Task} Task */
/** @typedef {{planId: string, name: string, status: string, updatedAt: string, counts: Record<string, number>}} Plan */

export const title = 'Plans';

const PAGE = 500;
const MOST_TASKS = 10_000;

const filter = new Filter('Filter by name, agent or status');
/** @type {Plan[]} */
let plans = [];
/** @type {Plan | undefined} */
let plan;
let tasks = new TaskSet([], []);
let chosenPlanId = '';
let chosenTaskId = '';

export async function load() {
  ({ plans } = await call('actionPlan_getAll', { limit: 100 }));
  const next = plans.find((it) => it.planId === (chosenPlanId || plan?.planId))
    ?? plans.find((it) => it.status === 'in-progress') ?? plans[0];
  // A large plan is costly to fetch, and most events are not about it.
  const isCurrent = tasks.all.length > PAGE && JSON.stringify(next) === JSON.stringify(plan);
  if (next && !isCurrent) tasks = await fetchTasks(next.planId);
  plan = next;
}

/** @param {string} planId */
async function fetchTasks(planId) {
  const first = await call('actionPlan_get', { planId, limit: PAGE });
  const all = first.tasks;
  for (let cursor = first.nextCursor; cursor && all.length < MOST_TASKS; ) {
    const page = await call('actionPlan_get', { planId, limit: PAGE, cursor });
    all.push(...page.tasks);
    cursor = page.nextCursor;
  }
  return new TaskSet(all, first.criticalPath ?? []);
}

/** @param {string} id */
function choose(id) {
  chosenTaskId = id === chosenTaskId ? '' : id;
  redraw();
}

export function render() {
  if (!plan) {
    return empty('No plans yet', 'A plan is a set of tasks with dependencies, which agents take one at a time. Ask an agent to call ',
      code('actionPlan_create'), ', or see ', code('dibs plan --help'), '.');
  }
  const chosen = tasks.byId.get(chosenTaskId);
  const focus = chosen ?? tasks.front();
  const drawn = tasks.around(focus);
  const isPartial = drawn.length < tasks.all.length;
  const matching = tasks.byUrgency.filter((it) => filter.accepts(() => [it.id, it.name, it.assignedTo, STATUSES[it.status].label]));
  return [
    toolbar(plan),
    h('div.columns.plan', { key: plan.planId },
      h('div.stack', {},
        isPartial && card('Whole plan', 'One square a task. Pick one to draw its surroundings', wholePlan(drawn)),
        card('Graph',
          [isPartial && `${drawn.length} of ${count(tasks.all.length, 'task')}`, h('span.legend', {}, h('i.swatch.critical'), 'critical path'), renderZoom()],
          focus ? renderGraph({ planId: plan.planId, tasks, drawn, focus, chosen, choose }) : note('This plan has no tasks yet.'))),
      h('div.stack', {},
        chosen && taskCard(chosen),
        card('Tasks', '', h('div.search', {}, filter.render()),
          h('div.task-list', {}, some('tasks', matching, 30, taskRow)),
          filter.typed && !matching.length && note('Nothing matches the filter.'),
          tasks.all.length >= MOST_TASKS && note(`Only the first ${number(MOST_TASKS)} tasks are shown.`)))),
  ];
}

/** @param {Plan} current */
function toolbar({ planId, counts, status }) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    [chosenPlanId, chosenTaskId] = [target.value, ''];
    reload();
  };
  const total = Object.values(counts).reduce((sum, amount) => sum + amount, 0);
  const present = Object.entries(STATUSES).filter(([name]) => counts[name]);
  return h('div.toolbar', {},
    h('select.plan-name', { 'aria-label': 'Plan', value: planId, onchange },
      plans.map((it) => h('option', { key: it.planId, value: it.planId }, it.name))),
    badge(status.replace('-', ' '), STATUSES[status].tone),
    h('div.progress', {},
      h('div.meter', {}, present.map(([name, { tone }]) => h('i', { class: tone, style: { width: percent(counts[name] / total) } }))),
      h('span.legend', {}, present.flatMap(([name, { tone, label }]) => [h('i.swatch', { class: tone }), `${number(counts[name])} ${label}`]))));
}

/** Every task as a square, in the plan's order, with the drawn ones marked. @param {Task[]} drawn */
function wholePlan(drawn) {
  const columns = Math.max(100, Math.ceil(Math.sqrt(tasks.all.length * 12)));
  const rows = Math.ceil(tasks.all.length / columns);
  const squares = (/** @type {(task: Task) => boolean} */ isWanted) => tasks.all
    .map((task, index) => (isWanted(task) ? `M${index % columns}.1 ${Math.floor(index / columns)}.1h.8v.8h-.8z` : '')).join('');
  const onclick = (/** @type {MouseEvent & {currentTarget: Element}} */ { clientX, clientY, currentTarget }) => {
    const { x, y, width } = currentTarget.getBoundingClientRect();
    const cell = (/** @type {number} */ offset) => Math.floor((offset * columns) / width);
    const task = tasks.all[cell(clientY - y) * columns + cell(clientX - x)];
    if (task) choose(task.id);
  };
  const isDrawn = new Set(drawn);
  return h('div.whole-plan', {}, h('svg', { viewBox: `0 0 ${columns} ${rows}`, 'aria-hidden': 'true', onclick },
    Object.entries(STATUSES).map(([name, { tone }]) => h('path', { class: tone, d: squares((it) => it.status === name) })),
    h('path.drawn', { d: squares((it) => isDrawn.has(it)) })));
}

/** @param {Task} task */
function taskRow(task) {
  const { tone, label } = STATUSES[task.status];
  return h('button.task-row', { key: task.id, onclick: () => choose(task.id), 'aria-pressed': String(task.id === chosenTaskId) },
    h('span.name', { title: task.name }, text(task.name)), task.assignedTo && agent(task.assignedTo), badge(label, tone));
}

/** @param {Task} task */
function taskCard(task) {
  const { tone, label } = STATUSES[task.status];
  const links = (/** @type {string} */ key, /** @type {string[]} */ ids) => ids.length > 0 && some(`${key} ${task.id}`, ids, 5, (id) => {
    const other = tasks.byId.get(id);
    return other ? h('button.link', { onclick: () => choose(id) }, text(other.name)) : h('div', {}, text(id), ' (no such task)');
  });
  /** @type {[string, import('./dom.js').Children][]} */
  const facts = [
    ['Status', [badge(label, tone), tasks.critical.has(task.id) && badge('critical path', 'critical')]],
    ['Agent', task.assignedTo && agent(task.assignedTo)],
    ['Priority', task.priority],
    ['Estimate', task.estimatedTime !== undefined && `${task.estimatedTime} min`],
    ['Attempts', task.attempts > 1 && task.attempts],
    ['Files', !!task.files?.length && paths(task.files.map((file) => file.filePath), 10)],
    ['Needs', links('needs', task.dependencies)],
    ['Needed by', links('needed by', tasks.dependentsOf(task.id))],
    ['Result', task.result && text(task.result)],
  ];
  return card('Task', h('button.quiet', { onclick: () => choose('') }, 'Close'),
    h('div.task-details', {}, h('h3', {}, text(task.name)), task.description && h('p', {}, text(task.description)),
      h('dl', {}, facts.flatMap(([term, value]) => (value ? [h('dt', {}, term), h('dd', {}, value)] : [])))));
}
