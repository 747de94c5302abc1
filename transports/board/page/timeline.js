// Timeline: a lane for each agent, with the time that it held files and the time that it waited.

import { call } from './api.js';
import { h } from './dom.js';
import { byName, clockFrom, count, duration, groupBy, moment, percent } from './format.js';
import { agent, badge, branch, empty, Filter, note, paths, Period, some, text } from './widgets.js';

/** @typedef {import('./api.js').Span} Span */
/** @typedef {{from: number, to: number}} Range */
/** @typedef {Range & {intent: Span}} Stretch `to` is Infinity while it lasts. */

export const title = 'Timeline';
export const ticks = true;

const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400];
const SHORTEST_AXIS_MS = 10_000;
// Stretches that begin within this fraction of the axis share a bar, which bounds the bars of a lane.
const GRAIN = 1 / 150;

const period = new Period({ '5 min': 5, '15 min': 15, '1 hour': 60, '6 hours': 360, '1 day': 1440 }, 15);
const filter = new Filter('Filter by agent, file or purpose');
/** @type {[string, Span[]][]} */
let lanes = [];
let earliest = 0;
let truncated = false;
let clock = Date.now;

export async function load() {
  /** @type {{now: string, intents: Span[], truncated: boolean}} */
  const reply = await call('timeline', { minutes: period.minutes });
  clock = clockFrom(reply.now);
  truncated = reply.truncated;
  earliest = reply.intents.reduce((least, it) => Math.min(least, Date.parse(it.createdAt)), clock());
  lanes = [...groupBy(reply.intents, (it) => it.agent)].sort(([a], [b]) => byName(a, b));
}

export function render() {
  const toolbar = h('div.toolbar', {}, period.render(),
    h('span.legend', {}, h('i.swatch.holding'), 'holding', h('i.swatch.waiting'), 'waiting'), filter.render());
  if (!lanes.length) {
    return [toolbar, empty('No claims in this period', 'Each agent gets a lane here, which shows when it held files and when it waited for them.')];
  }
  const to = clock();
  const axis = { from: Math.min(Math.max(earliest, to - period.minutes * 60_000), to - SHORTEST_AXIS_MS), to };
  const matching = lanes
    .map(([name, all]) => ({ name, intents: all.filter((it) => filter.accepts(() => [name, it.description, ...it.files])) }))
    .filter(({ intents }) => intents.length);
  return [toolbar, h('section.card.timeline', { 'aria-label': 'Lanes' },
    h('div.axis', {}, h('span', {}, count(matching.length, 'agent')), h('div.track', {}, tickMarks(axis)),
      h('span.total', {}, 'held'), h('span.total', {}, 'waited')),
    some('lanes', matching, 25, ({ name, intents }) => lane(name, intents, axis)),
    !matching.length && note('Nothing matches the filter.'),
    truncated && note('This period has more claims than are shown. The oldest are left out.'))];
}

/** @param {Range} axis */
function tickMarks({ from, to }) {
  const step = 1000 * (TICK_SECONDS.find((seconds) => (to - from) / seconds < 7000) ?? 21_600);
  const marks = [];
  for (let time = Math.ceil(from / step) * step; time < to; time += step) {
    const place = (time - from) / (to - from);
    if (place > 0.03 && place < 0.97) marks.push(h('span', { style: { left: percent(place) } }, moment(time)));
  }
  return marks;
}

/** @param {string | undefined} time */
const instant = (time) => (time ? Date.parse(time) : Infinity);

/** @param {Span} intent @returns {Stretch} */
const waitOf = (intent) => ({ intent, from: instant(intent.createdAt), to: instant(intent.grantedAt ?? intent.closedAt) });

/** @param {Span} intent @returns {Stretch} */
const holdOf = (intent) => ({ intent, from: instant(intent.grantedAt), to: instant(intent.closedAt) });

/** @param {string} name @param {Span[]} intents @param {Range} axis */
function lane(name, intents, axis) {
  const holds = bars(intents.map(holdOf), axis);
  const waits = bars(intents.map(waitOf).filter(({ from, to }) => to > from), axis);
  const total = (/** @type {{covered: number}[]} */ all) =>
    h('span.total', {}, all.length ? duration(all.reduce((sum, { covered }) => sum + covered, 0)) : '–');
  const track = h('div.track', {},
    holds.map((it) => bar(it, 'holding', axis, false)),
    waits.map((it) => bar(it, 'waiting', axis, holds.some((hold) => hold.from < it.to && it.from < hold.to))));
  return branch(`lane ${name}`, [agent(name), track, total(holds), total(waits)], () =>
    some(`lane ${name}`, intents.toSorted((a, b) => byName(b.id, a.id)), 10, (it) => row(it, axis.to)));
}

/** Cuts stretches to the axis, and joins those that overlap or are too close to tell apart. @param {Stretch[]} stretches @param {Range} axis */
function bars(stretches, axis) {
  /** @type {(Stretch & {claims: number, covered: number})[]} */
  const joined = [];
  const visible = stretches.filter(({ from, to }) => from <= axis.to && to >= axis.from);
  for (const stretch of visible.sort((a, b) => a.from - b.from)) {
    const [from, to] = [Math.max(stretch.from, axis.from), Math.min(stretch.to, axis.to)];
    const last = joined.at(-1);
    if (last && (from < last.to || from - last.from < GRAIN * (axis.to - axis.from))) {
      last.covered += Math.max(0, to - Math.max(from, last.to));
      last.to = Math.max(last.to, to);
      last.claims += 1;
    } else {
      joined.push({ intent: stretch.intent, from, to, claims: 1, covered: to - from });
    }
  }
  return joined;
}

/** @param {ReturnType<typeof bars>[number]} joined @param {string} kind @param {Range} axis @param {boolean} isThin */
function bar({ from, to, intent, claims, covered }, kind, axis, isThin) {
  const width = (to - from) / (axis.to - axis.from);
  const subject = kind === 'waiting' ? (intent.contested ?? intent.files)[0] : intent.description;
  const label = claims > 1 ? count(claims, 'claim') : subject;
  const style = { left: percent((from - axis.from) / (axis.to - axis.from)), width: percent(width) };
  return h('span.bar.clip', { class: isThin ? `${kind} thin` : kind, style, title: `${label}\n${kind} ${duration(covered)}` },
    width > 0.05 && !isThin && text(label));
}

/** @param {Span} intent @param {number} now */
function row(intent, now) {
  const length = (/** @type {Range} */ { from, to }) => (from < Math.min(to, now) ? duration(Math.min(to, now) - from) : '–');
  const tone = { active: 'holding', queued: 'waiting', expired: 'bad' }[intent.status];
  return h('div.past', { key: intent.id },
    h('span.aside', {}, moment(intent.createdAt)),
    h('span.clip', {}, h('span.id', {}, intent.id), text(intent.description), ' ', paths(intent.files)),
    badge(intent.status, tone),
    h('span.total', {}, length(holdOf(intent))),
    h('span.total', {}, length(waitOf(intent))));
}
