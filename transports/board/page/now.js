// Now: who holds what, who waits for whom, and what needs a person.

import { controls } from './actions.js';
import { call } from './api.js';
import { h } from './dom.js';
import { byName, clockFrom, count, duration, groupBy, number } from './format.js';
import { redraw } from './screen.js';
import { growTree, renderTree } from './tree.js';
import { agent, badge, card, code, empty, figure, Filter, note, paths, some, text } from './widgets.js';

/** @typedef {import('./api.js').Span} Span */
/** @typedef {{head: Span, waiters: Span[]}} Queue */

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
  const byId = new Map(overview.intents.map((intent) => [intent.id, intent]));
  const matching = overview.intents.filter((it) => filter.accepts(() => [it.id, it.agent, it.description, ...it.files]));
  const matches = new Set(matching);
  const waiting = matching.filter(isQueued);
  return {
    byId,
    waiting,
    longestSince: waiting.reduce((earliest, it) => Math.min(earliest, Date.parse(it.createdAt)), Infinity),
    agents: [...groupBy(matching, (it) => it.agent)].sort(([a], [b]) => byName(a, b)),
    gone: matching.filter((it) => it.ownerGone),
    queues: queuesOf(byId).filter(({ head, waiters }) => matches.has(head) || waiters.some((it) => matches.has(it))),
    tree: growTree(matching.filter((it) => !isQueued(it))),
  };
}

/** @param {Span} intent */
function isQueued(intent) {
  return intent.status === 'queued';
}

/** Each waiter goes under the intent at the end of its chain. Longest first. @param {Map<string, Span>} byId */
function queuesOf(byId) {
  const isBehind = (/** @type {Span} */ it) => isQueued(it) && byId.has(it.waitsFor ?? '');
  const behind = groupBy(overview.intents.filter(isBehind), (it) => it.waitsFor ?? '');
  const heads = overview.intents.filter((it) => !isBehind(it) && (behind.has(it.id) || isQueued(it)));
  const queues = heads.map((head) => {
    const line = [head];
    for (const intent of line) for (const next of behind.get(intent.id) ?? []) line.push(next);
    return { head, waiters: line.slice(1) };
  });
  return queues.sort((a, b) => b.waiters.length - a.waiters.length || byName(a.head.id, b.head.id));
}

export function render() {
  if (!overview.intents.length && !filter.typed) {
    return empty('Nobody holds a file', 'Claims appear here as agents make them. To try one, run ',
      code('dibs claim src/ --as ann'), ', or connect your agents with ', code('dibs init'), '.');
  }
  const { agents, waiting, queues, tree, gone, longestSince } = shown;
  const nothing = (/** @type {string} */ words) => note(filter.typed ? 'Nothing matches the filter.' : words);
  return [
    h('div.toolbar', {},
      figure('agents', number(agents.length)),
      figure('paths held', number(tree.size)),
      figure('waiting', number(waiting.length), waiting.length > 0 && 'waiting'),
      figure('longest wait', waiting.length ? duration(clock() - longestSince) : '–'),
      filter.render()),
    h('div.columns', {},
      h('div.stack', {},
        overview.deadlocks.length > 0 && h('div.alarm', { key: 'deadlocks' },
          card('Deadlocks', 'None of these can go on until a claim is released',
            some('deadlocks', overview.deadlocks, 2, renderDeadlock))),
        gone.length > 0 && card('Gone owners', 'Their claims stay until someone releases them',
          some('gone', gone, 3, (it) => claim(it, agent(it.agent), paths(it.files)))),
        card('Queues', queues.length > 0 && count(queues.length, 'queue'),
          queues.length ? some('queues', queues, 4, renderQueue) : nothing('Nobody is waiting.')),
        card('Agents', '', agents.length ? some('agents', agents, 15, renderAgent) : nothing(''))),
      card('Files held', '', tree.size ? renderTree(tree) : nothing('No file is held.'))),
  ];
}

/** The holders that the loop's waiters are behind: releasing one is the way out. @param {string[]} ids */
function renderDeadlock(ids) {
  const steps = ids.flatMap((id) => {
    const waiter = shown.byId.get(id);
    const queue = waiter && shown.queues.find(({ waiters }) => waiters.includes(waiter));
    return queue ? [{ waiter, holder: queue.head }] : [];
  });
  return h('div.group', { key: ids.join() }, some(`deadlock ${ids[0]}`, steps, 6, ({ waiter, holder }) =>
    claim(holder, agent(holder.agent), ['keeps ', text(waiter.agent), ' from ', paths(waiter.contested ?? waiter.files)])));
}

/** @param {Queue} queue */
function renderQueue({ head, waiters }) {
  const contested = new Set((waiters.length ? waiters : [head]).flatMap((it) => it.contested ?? it.files));
  return h('div.group.queue', { key: head.id },
    h('h3', {}, paths([...contested]), h('span.aside', {}, `${number(waiters.length + Number(isQueued(head)))} waiting`)),
    claim(head, agent(head.agent), paths(head.files)),
    some(`queue ${head.id}`, waiters, 4, (waiter, index) =>
      claim(waiter, [h('span.place', {}, index + 1), agent(waiter.agent)], whereItStands(waiter))));
}

/** @param {Span} waiter */
function whereItStands(waiter) {
  const ahead = shown.byId.get(waiter.waitsFor ?? '');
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
