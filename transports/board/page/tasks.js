// A plan's tasks as a graph, and the part of it that is worth drawing.

import { groupBy } from './format.js';

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} name
 * @property {string} status
 * @property {string} priority
 * @property {string[]} dependencies
 * @property {number} attempts
 * @property {string} [description]
 * @property {string} [assignedTo]
 * @property {number} [estimatedTime]
 * @property {{filePath: string}[]} [files]
 * @property {string} [result]
 */

/** In the order of a progress bar. @type {Record<string, {label: string, tone: string, urgency: number}>} */
export const STATUSES = {
  completed: { label: 'done', tone: 'good', urgency: 4 },
  'in-progress': { label: 'running', tone: 'holding', urgency: 1 },
  failed: { label: 'failed', tone: 'bad', urgency: 0 },
  pending: { label: 'ready', tone: 'waiting', urgency: 2 },
  blocked: { label: 'blocked', tone: 'idle', urgency: 3 },
  cancelled: { label: 'cancelled', tone: 'void', urgency: 5 },
};

// Nobody can read a graph of thousands, so a larger plan is drawn a neighbourhood at a time.
const MOST_DRAWN_WHOLE = 60;
const NEIGHBOURHOOD = 24;

export class TaskSet {
  /** @param {Task[]} all @param {string[]} criticalPath */
  constructor(all, criticalPath) {
    this.all = all;
    this.byId = new Map(all.map((task) => [task.id, task]));
    this.byUrgency = all.toSorted((a, b) => STATUSES[a.status].urgency - STATUSES[b.status].urgency);
    /** Each task's place on the critical path. */
    this.critical = new Map(criticalPath.map((id, place) => [id, place]));
    const links = all.flatMap((task) => task.dependencies.map((needed) => ({ needed, by: task.id })));
    this.links = groupBy(links, (link) => link.needed);
  }

  /** @param {string} id */
  dependentsOf(id) {
    return this.links.get(id)?.map((link) => link.by) ?? [];
  }

  /** Where the work is: the start of the critical path. @returns {Task | undefined} */
  front() {
    const [first] = this.critical.keys();
    return this.byId.get(first) ?? this.byUrgency[0];
  }

  /** The tasks to draw, in the plan's order: all, or those nearest to `focus`. @param {Task | undefined} focus */
  around(focus) {
    if (!focus || this.all.length <= MOST_DRAWN_WHOLE) return this.all;
    const near = new Set([focus]);
    for (const task of near) {
      const ids = [...task.dependencies, ...this.dependentsOf(task.id)];
      for (const id of ids.sort((a, b) => Number(this.critical.has(b)) - Number(this.critical.has(a)))) {
        const neighbour = this.byId.get(id);
        if (neighbour && near.size < NEIGHBOURHOOD) near.add(neighbour);
      }
    }
    return this.all.filter((task) => near.has(task));
  }
}
