// The memory's records, and a search of them. Asking runs git, so it is not done at every event.

import { call, Refusal } from './api.js';
import { h } from './dom.js';
import { moment } from './format.js';
import { redraw } from './screen.js';
import { agent, badge, card, code, Filter, note, paths, some, text } from './widgets.js';

/**
 * @typedef {object} MemoryRecord
 * @property {string} id
 * @property {string} type
 * @property {string} statement
 * @property {string[]} subjects
 * @property {string} created_at
 * @property {string} [agent]
 * @property {boolean} stale
 * @property {string} [stale_reason]
 */

const MOST_RECORDS = 100;
const TYPING_PAUSE_MS = 200;
const LEAST_INTERVAL_MS = 2000;

/** @type {{records: MemoryRecord[], truncated?: boolean, fault?: string} | undefined} */
let found;
/** @type {string | undefined} */
let loadedFor;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
let askedAt = -Infinity;
const search = new Filter('Search memory', () => askIn(TYPING_PAUSE_MS));

/** @param {string} version Asks again only if this differs from the last one. */
export function loadMemory(version) {
  if (version === loadedFor) return;
  loadedFor = version;
  askIn(askedAt + LEAST_INTERVAL_MS - performance.now());
}

/** @param {number} delayMs */
function askIn(delayMs) {
  clearTimeout(timer);
  timer = setTimeout(ask, Math.max(0, delayMs));
}

async function ask() {
  const query = search.typed.trim();
  const thisAsking = (askedAt = performance.now());
  try {
    const reply = await call('get_relevant_memory', { ...(query ? { query } : { scope: ['**'] }), max_records: MOST_RECORDS });
    if (thisAsking === askedAt) found = reply;
  } catch (error) {
    if (error instanceof Refusal) found = { records: [], fault: error.message };
    else loadedFor = undefined;
  }
  redraw();
}

export function renderMemory() {
  return card('Memory', search.render(),
    some('memory', found?.records ?? [], 10, renderRecord),
    found?.records.length === 0 && whyNone(found.fault),
    found?.truncated && note('There are more records. Search to find them.'));
}

/** @param {string | undefined} fault */
function whyNone(fault) {
  if (fault) return note(text(fault));
  if (search.typed.trim()) return note('No record has those words.');
  return note('Nothing is remembered yet. Accepted and refused changes leave records, and so does ', code('record_memory'), '.');
}

/** @param {MemoryRecord} record */
function renderRecord(record) {
  return h('article.record', { key: record.id },
    h('header', {}, badge(record.type, { incident: 'bad', decision: 'good' }[record.type]), record.stale && badge('stale', 'waiting'),
      record.agent && agent(record.agent), h('span.aside', {}, moment(record.created_at))),
    h('p', {}, text(record.statement)),
    h('div.clip.aside', {}, paths(record.subjects)),
    record.stale_reason && h('div.aside', {}, text(record.stale_reason)));
}
