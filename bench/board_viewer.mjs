// Keeps a board open in headless Chromium: node bench/board_viewer.mjs URL
//
// Prints "ready" once the Now view is drawn. For each line "claim" of input, it makes a claim, prints
// the milliseconds from sending it until it is in the page, and releases it. Ends with its input.

import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

/** Runs in the page, so that one clock times both ends. @param {string} description */
async function timeOneClaim(description) {
  // The view draws only its first agents, and this name sorts before any other.
  const agent = '_viewer';
  const call = async (/** @type {string} */ tool, /** @type {object} */ args) => {
    const headers = { Authorization: `Bearer ${sessionStorage.getItem('token')}`, 'Content-Type': 'application/json' };
    const reply = await (await fetch(`/api/${tool}`, { method: 'POST', headers, body: JSON.stringify(args) })).json();
    if (reply.error) throw new Error(reply.error.message);
    return reply;
  };
  /** @type {Promise<number>} */
  const shownAt = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(`[title="${description}"]`)) return;
      resolve(performance.now());
      observer.disconnect();
    });
    observer.observe(document.body, { subtree: true, childList: true });
    setTimeout(() => reject(new Error('The claim never reached the page.')), 30_000);
  });
  const sentAt = performance.now();
  const { id } = await call('file_intent_create', { files: ['board-viewer.txt'], description, claimedBy: agent });
  const milliseconds = (await shownAt) - sentAt;
  await call('file_intent_complete', { id, closedBy: agent });
  return milliseconds;
}

const [url] = process.argv.slice(2);
if (!url) {
  console.error('usage: node bench/board_viewer.mjs URL');
  process.exit(2);
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  await page.locator('main.live :is(.empty, .toolbar)').waitFor();
  console.log('ready');
  let claims = 0;
  for await (const line of createInterface(process.stdin)) {
    if (line === 'claim') console.log((await page.evaluate(timeOneClaim, `Timed claim ${++claims}`)).toFixed(1));
  }
} finally {
  await browser.close();
}
