// Now: who holds what, who waits for whom, and what needs a person.

import { controls } from './actions.js';
import { call } from './api.js';
import { h } from './dom.js';
import { byName, clockFrom, count, duration, groupBy, number } from './format.js';
import { isQueued, Queues, wantedBy } from './queues.js';
import { redraw } from './screen.js';
import { renderTree, Tree } from './tree.js';
import { agent, badge, card, code, empty, figure, Filter, note, paths, some, text } from './widgets.js';

/** @typedef {import('./api.js').Span} Span */

export const title = 'Now';
export const ticks = true;

/** @type {{intents: Span[], deadlocks: string[][]}} */
let overview = { intents: [], deadlocks: [] };
let clock = Date.now;
const filter = new Filter('Filter by agent, file or purpose', () => {
  shown = arrange();
  redraw();
});
let shown = arrange();

export async function load() {
  const reply = await call('overview');
  overview = reply;
  clock = clockFrom(reply.now);
  shown = arrange();
}

/** Everything that costs time for each intent, so that a tick of the clock does not. */
function arrange() {
  const queues = new Queues(overview.intents);
  const matching = overview.intents.filter((it) => filter.accepts(() => [it.id, it.agent, it.description, ...it.files]));
  const matches = new Set(matching);
  const waiting = matching.filter(isQueued);
  return {
    ahead: queues.ahead,
    deadlocks: overview.deadlocks.map((ids) => ({ key: ids[0], holds: queues.holdsIn(ids) })),
    waiting,
    longestSince: waiting.reduce((earliest, it) => Math.min(earliest, Date.parse(it.createdAt)), Infinity),
    agents: [...groupBy(matching, (it) => it.agent)].sort(([a], [b]) => byName(a, b)),
    gone: matching.filter((it) => it.ownerGone),
    queues: queues.all.filter(({ head, waiters }) => matches.has(head) || waiters.some((it) => matches.has(it))),
    tree: Tree.of(matching.filter((it) => !isQueued(it))),
  };
}

export function render() {
  if (!overview.intents.length && !filter.typed) {
    return empty('Nobody holds a file', 'Claims appear here as agents make them. To try one, run ',
      code('dibs claim src/ --as ann'), ', or connect your agents with ', code('dibs init'), '.');
  }
  const { agents, waiting, queues, deadlocks, tree, gone, longestSince } = shown;
  const nothing = (/** @type {string} */ words) => note(filter.typed ? 'Nothing matches the filter.' : words);
  return [
    h('div.toolbar', {},
      figure(agents.length === 1 ? 'agent' : 'agents', number(agents.length)),
      figure(tree.held.length === 1 ? 'path held' : 'paths held', number(tree.held.length)),
      figure('waiting', number(waiting.length), waiting.length > 0 && 'waiting'),
      figure('longest wait', waiting.length ? duration(clock() - longestSince) : '–'),
      filter.render()),
    h('div.columns', {},
      h('div.stack', {},
        deadlocks.length > 0 && h('div.alarm', { key: 'deadlocks' },
          card('Deadlocks', 'None of these can go on until a claim is released',
            some('deadlocks', deadlocks, 2, renderDeadlock))),
        gone.length > 0 && card('Gone owners', 'Their claims stay until someone releases them',
          some('gone', gone, 3, (it) => claim(it, agent(it.agent), paths(it.files)))),
        card('Queues', queues.length > 0 && count(queues.length, 'queue'),
          queues.length ? some('queues', queues, 4, renderQueue) : nothing('Nobody is waiting.')),
        card('Agents', '', agents.length ? some('agents', agents, 15, renderAgent) : nothing(''))),
      card('Files held', '', tree.held.length ? renderTree(tree) : nothing('No file is held.'))),
  ];
}

/** @param {{key: string, holds: import('./queues.js').Hold[]}} deadlock */
function renderDeadlock({ key, holds }) {
  return h('div.group', { key }, some(`deadlock ${key}`, holds, 4, ({ holder, waiters: [first, ...others] }) =>
    claim(holder, agent(holder.agent),
      ['keeps ', text(first.agent), others.length > 0 && ` and ${count(others.length, 'other')}`, ' from ', paths(wantedBy(first))])));
}

/** @param {import('./queues.js').Queue} queue */
function renderQueue({ head, waiters }) {
  const contested = new Set((waiters.length ? waiters : [head]).flatMap(wantedBy));
  return h('div.group.queue', { key: head.id },
    h('h3', {}, paths([...contested]), h('span.aside', {}, `${number(waiters.length + Number(isQueued(head)))} waiting`)),
    claim(head, agent(head.agent), paths(head.files)),
    some(`queue ${head.id}`, waiters, 4, (waiter, index) =>
      claim(waiter, [h('span.place', {}, index + 1), agent(waiter.agent)], whereItStands(waiter))));
}

/** @param {Span} waiter */
function whereItStands(waiter) {
  const ahead = shown.ahead.get(waiter);
  return ahead ? [isQueued(ahead) ? 'behind ' : 'waits for ', text(ahead.agent)] : [];
}

/** @param {[string, Span[]]} entry */
function renderAgent([name, intents]) {
  return h('div.group', { key: name }, some(`agent ${name}`, intents, 2, (intent, index) =>
    claim(intent, index === 0 && agent(name), paths(intent.files))));
}

/** @param {Span} intent @param {import('./dom.js').Children} who @param {import('./dom.js').Children} detail */
function claim(intent, who, detail) {
  const elapsed = duration(clock() - Date.parse(intent.grantedAt ?? intent.createdAt));
  return h('div.claim', { key: intent.id, 'data-intent': intent.id },
    h('span.who', {}, who),
    h('div.what', {},
      h('div.clip', { title: intent.description }, text(intent.description)),
      h('div.clip.aside', {}, h('span.id', {}, intent.id), detail,
        intent.environmentId && [' · in ', text(intent.environmentId)],
        intent.isAutomatic && ' · automatic',
        intent.expiresAt && ` · expires in ${duration(Date.parse(intent.expiresAt) - clock())}`)),
    h('span.state', {},
      intent.ownerGone && badge('gone', 'bad'),
      isQueued(intent) ? badge(`waiting ${elapsed}`, 'waiting') : badge(`holding ${elapsed}`, 'holding')),
    controls(intent));
}
