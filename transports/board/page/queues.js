// Works out the queues and deadlocks of the Now view from a flat list of live intents.

import { byName, groupBy } from './format.js';

/** @typedef {import('./api.js').Span} Span */
/** @typedef {{head: Span, waiters: Span[]}} Queue */
/** @typedef {{holder: Span, waiters: Span[]}} Hold A claim that keeps agents of a deadlock waiting. */

/** @param {Span} intent */
export const isQueued = (intent) => intent.status === 'queued';

/** @param {Span} waiter */
export const wantedBy = (waiter) => waiter.contested ?? waiter.files;

/** The server's order: a point of priority counts as a minute already waited. @param {Span} waiter */
const turnOf = (waiter) => Date.parse(waiter.createdAt) - 60_000 * waiter.priority;

export class Queues {
  /** Whom each waiter is directly behind. @type {Map<Span, Span | undefined>} */
  ahead = new Map();
  /** @type {Map<Span, Span>} */
  #heads = new Map();
  #byId;

  /** Each waiter goes under the intent at the end of its chain. @param {Span[]} intents */
  constructor(intents) {
    this.#byId = new Map(intents.map((intent) => [intent.id, intent]));
    const isBehind = (/** @type {Span} */ it) => isQueued(it) && this.#byId.has(it.waitsFor ?? '');
    const behind = groupBy(intents.filter(isBehind), (it) => it.waitsFor ?? '');
    /** Longest first. */
    this.all = intents
      .filter((it) => !isBehind(it) && (behind.has(it.id) || isQueued(it)))
      .map((head) => this.#lineUp(head, behind))
      .sort((a, b) => b.waiters.length - a.waiters.length || byName(a.head.id, b.head.id));
  }

  /** @param {Span} head @param {Map<string, Span[]>} behind @returns {Queue} */
  #lineUp(head, behind) {
    const line = [head];
    for (const intent of line) for (const next of behind.get(intent.id) ?? []) line.push(next);
    const waiters = line.slice(1).sort((a, b) => turnOf(a) - turnOf(b) || byName(a.id, b.id));
    /** @type {Map<string, Span>} */
    const lastFor = new Map();
    for (const waiter of waiters) {
      const previous = wantedBy(waiter).map((path) => lastFor.get(path)).find(Boolean);
      this.ahead.set(waiter, previous ?? this.#byId.get(waiter.waitsFor ?? ''));
      this.#heads.set(waiter, head);
      for (const path of wantedBy(waiter)) lastFor.set(path, waiter);
    }
    return { head, waiters };
  }

  /** The claims whose release would break a deadlock. @param {string[]} ids Its queued intents. @returns {Hold[]} */
  holdsIn(ids) {
    const waiters = ids.flatMap((id) => this.#byId.get(id) ?? []);
    const agents = new Set(waiters.map((it) => it.agent));
    const held = [...this.#byId.values()].filter((it) => !isQueued(it) && agents.has(it.agent));
    /** @type {Map<string, Span> | undefined} */
    let byPath;
    const holderOf = (/** @type {Span} */ waiter) => {
      const head = this.#heads.get(waiter);
      if (head && agents.has(head.agent)) return head;
      // It waits for several holders, and its chain ends at one who is not in the loop.
      byPath ??= new Map(held.flatMap((it) => it.files.map((path) => [path, it])));
      return waiter.files.map((path) => byPath?.get(path)).find((it) => it && it.agent !== waiter.agent) ?? head;
    };
    return [...groupBy(waiters, (it) => holderOf(it)?.id ?? '')].flatMap(([id, kept]) => {
      const holder = this.#byId.get(id);
      return holder ? [{ holder, waiters: kept }] : [];
    });
  }
}
