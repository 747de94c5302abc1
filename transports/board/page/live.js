// Follows the event log: at once while it is quiet, and at a slower pace while it is busy.

import { about, call, Refusal } from './api.js';

/** @typedef {'connecting' | 'live' | 'offline' | 'unauthorized'} Connection */

// Owners go gone with no event, so the view is also refreshed when this runs out.
const WAIT_SECONDS = 10;
const RETRY_MS = 1000;
const BUSY_EVENTS_PER_SECOND = 200;

/**
 * Never returns.
 * @param {() => Promise<void>} refresh Fetches and draws the visible view.
 * @param {(connection: Connection) => void} report
 */
export async function follow(refresh, report) {
  for (;;) {
    try {
      await followUntilLost(refresh, report);
    } catch (error) {
      report(error instanceof Refusal && error.code === 'unauthorized' ? 'unauthorized' : 'offline');
      await sleep(RETRY_MS);
    }
  }
}

/** @param {() => Promise<void>} refresh @param {(connection: Connection) => void} report */
async function followUntilLost(refresh, report) {
  Object.assign(about, await call('about'));
  let position = await positionAfter(0, 0);
  report('live');
  const isBusy = busyMeter();
  for (let busy = false; ; ) {
    await untilVisible();
    const started = performance.now();
    await refresh();
    const costMs = performance.now() - started;
    await sleep(busy ? Math.max(1000, 5 * costMs) : Math.max(20, costMs));
    const last = await positionAfter(position, WAIT_SECONDS);
    busy = isBusy(last - position);
    position = last;
  }
}

/** @param {number} after @param {number} waitSeconds @returns {Promise<number>} */
async function positionAfter(after, waitSeconds) {
  return (await call('log', { after, waitSeconds, onlyPosition: true })).last;
}

/** Counts the events of about the last second. The count is capped, so a storm is soon forgotten. */
function busyMeter() {
  let recent = 0;
  let countedAt = performance.now();
  return (/** @type {number} */ events) => {
    const now = performance.now();
    recent = Math.min(recent * Math.exp((countedAt - now) / 1000) + events, 2 * BUSY_EVENTS_PER_SECOND);
    countedAt = now;
    return recent > BUSY_EVENTS_PER_SECOND;
  };
}

async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
