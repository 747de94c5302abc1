// Changes: each controlled change with its verdict and receipt, beside the memory.

import { call } from './api.js';
import { h } from './dom.js';
import { count, moment } from './format.js';
import { loadMemory, renderMemory } from './memory.js';
import { redraw } from './screen.js';
import { agent, badge, branch, card, code, empty, Filter, note, some, text } from './widgets.js';

/** @typedef {{kind: string, file: string, line?: number, message: string, blocking: boolean, waived?: string}} Finding */
/**
 * @typedef {object} Verdict
 * @property {string} status
 * @property {string} [reason]
 * @property {string} [next_step]
 * @property {Finding[]} [findings]
 * @property {{actual_changed_files?: string[], unexpected_files?: string[], forbidden_touched?: string[]}} [scope_check]
 * @property {{receipt_id: string}} [receipt]
 */
/**
 * @typedef {object} Change
 * @property {string} intentId
 * @property {string} agent
 * @property {string} status
 * @property {string} purpose
 * @property {string} createdAt
 * @property {string} [closedAt]
 * @property {{allowedFiles: string[], allowedRelated?: string[], forbidden?: string[]}} scope
 * @property {Verdict} [verdict]
 */
/**
 * @typedef {object} Receipt
 * @property {string} receipt_id
 * @property {string} digest
 * @property {string} strictness
 * @property {string} [review_text]
 * @property {{path: string, before?: string, after?: string, lines_added?: number, lines_removed?: number}[]} files
 * @property {Finding[]} findings
 * @property {string[]} [not_mine]
 * @property {string[]} [not_analysed]
 */

export const title = 'Changes';

const MOST_CHANGES = 200;
const filter = new Filter('Filter changes');
/** @type {Change[]} */
let changes = [];
/** Receipts never change, so each is fetched once. One that is on its way is undefined. */
const receipts = /** @type {Map<string, Receipt | undefined>} */ (new Map());
const unreadReceipts = /** @type {Set<string>} */ (new Set());

export async function load() {
  ({ changes } = await call('changes', { limit: MOST_CHANGES }));
  for (const id of unreadReceipts) receipts.delete(id);
  unreadReceipts.clear();
  loadMemory(changes.map((it) => `${it.intentId} ${it.status} ${it.verdict?.status}`).join());
}

export function render() {
  const matching = changes.filter((it) =>
    filter.accepts(() => [it.intentId, it.agent, it.purpose, outcome(it).label, it.verdict?.receipt?.receipt_id, ...it.scope.allowedFiles]));
  const list = changes.length
    ? [...some('changes', matching, 25, renderChange), !matching.length && note('Nothing matches the filter.'),
      changes.length === MOST_CHANGES && note(`These are the newest ${MOST_CHANGES}. `, code('dibs receipt export'), ' prints every receipt.')]
    : empty('No controlled changes yet', 'When an agent calls ', code('start_controlled_change'),
      ', its edits are checked against a scope. The verdict and the signed receipt appear here.');
  return h('div.columns.changes', {}, card('Changes', changes.length > 0 && filter.render(), list), renderMemory());
}

/** @param {Change} change */
function outcome({ status, verdict }) {
  if (verdict?.status === 'accepted') return { label: 'accepted', tone: 'good' };
  if (status === 'queued') return { label: 'queued', tone: 'waiting' };
  if (status !== 'active') return { label: status === 'completed' ? 'unchecked' : status, tone: '' };
  return verdict ? { label: verdict.status, tone: 'bad' } : { label: 'editing', tone: 'holding' };
}

/** @param {Change} change */
function renderChange(change) {
  const { label, tone } = outcome(change);
  const { verdict } = change;
  const facts = [
    verdict?.reason?.replaceAll('_', ' '),
    verdict?.receipt && `receipt ${verdict.receipt.receipt_id}`,
    verdict?.scope_check?.actual_changed_files && count(verdict.scope_check.actual_changed_files.length, 'file'),
    verdict?.findings?.length && count(verdict.findings.length, 'finding'),
  ];
  const summary = [
    h('span', {}, badge(label, tone)),
    h('div.what', {}, h('div.clip', { title: change.purpose }, text(change.purpose)),
      h('div.clip.aside', {}, h('span.id', {}, change.intentId), facts.filter(Boolean).join(' · '))),
    agent(change.agent),
    h('span.aside', {}, moment(change.closedAt ?? change.createdAt)),
  ];
  return branch(`change ${change.intentId}`, summary, () => h('dl', {}, details(change)));
}

/** @param {Change} change */
function details({ intentId, scope, verdict, status }) {
  const receipt = verdict?.receipt && receiptFor(verdict.receipt.receipt_id);
  /** @type {<T>(term: string, items: T[] | undefined, draw: (item: T) => import('./dom.js').Children) => import('./dom.js').Child[]} */
  const entry = (term, items, draw) => items?.length
    ? [h('dt', {}, term), h('dd', {}, some(`${intentId} ${term}`, items, 10, (item) => h('div', {}, draw(item))))]
    : [];
  return [
    ...entry('Scope', [...scope.allowedFiles, ...(scope.allowedRelated ?? [])], code),
    ...entry('Outside the scope', verdict?.scope_check?.unexpected_files, code),
    ...entry('Forbidden', verdict?.scope_check?.forbidden_touched, code),
    ...(receipt ? entry('Files', receipt.files, renderFile) : entry('Files', verdict?.scope_check?.actual_changed_files, code)),
    ...entry('Findings', receipt?.findings ?? verdict?.findings, renderFinding),
    ...entry('Disowned', receipt?.not_mine, code),
    ...entry('Not analysed', receipt?.not_analysed, code),
    ...entry('Review', receipt?.review_text ? [receipt.review_text] : [], text),
    ...entry('Next step', status === 'active' && verdict?.next_step ? [verdict.next_step] : [], text),
    ...entry('Receipt', receipt && [receipt], (it) => [`${it.receipt_id}, at strictness ${it.strictness}`, h('div.aside', {}, code(it.digest))]),
  ];
}

/** @param {string} id */
function receiptFor(id) {
  if (!receipts.has(id)) {
    receipts.set(id, undefined);
    call('receipts', { cursor: id, limit: 1 })
      .then((reply) => receipts.set(id, JSON.parse(reply.receipts[0])))
      .then(redraw, () => unreadReceipts.add(id));
  }
  return receipts.get(id);
}

/** @param {Receipt['files'][number]} file */
function renderFile({ path, before, after, lines_added: added = 0, lines_removed: removed = 0 }) {
  return [code(path), h('span.tally.good', {}, `+${added}`), h('span.tally.bad', {}, `−${removed}`),
    !before && badge('new'), !after && badge('deleted')];
}

/** @param {Finding} finding */
function renderFinding({ kind, file, line, message, blocking, waived }) {
  return h('div.finding', {},
    badge(kind.replaceAll('_', ' '), waived ? 'waiting' : blocking ? 'bad' : ''), ' ', code(line ? `${file}:${line}` : file),
    h('div', {}, text(message)),
    waived && h('div.aside', {}, 'Waived: ', text(waived)));
}
