import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { DIBS, Repository } from '../../mcp/support/repository.mjs';

const run = promisify(execFile);

// Only there to turn a hang into a failure.
const PATIENCE_MS = 30_000;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
after(() => browser.close());

/** A scratch repository, and a browser tab for its board. */
class Board {
  /** Console errors, uncaught exceptions and requests to other origins. Any of them fails the test. */
  faults = [];
  expectsFailedRequests = false;

  constructor(repository, page) {
    this.repository = repository;
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.faults.push(error.stack));
    page.on('console', (message) => {
      const isExpected = this.expectsFailedRequests && message.text().startsWith('Failed to load resource');
      if (message.type() === 'error' && !isExpected) this.faults.push(message.text());
    });
    page.context().on('request', (request) => {
      if (new URL(request.url()).origin !== this.url.origin) this.faults.push(`request to ${request.url()}`);
    });
  }

  async dibs(...args) {
    return (await run(DIBS, args, { ...this.repository.processOptions, maxBuffer: Infinity })).stdout.trim();
  }

  async call(tool, args = {}) {
    return JSON.parse(await this.dibs('call', tool, JSON.stringify(args)));
  }

  async claim(claimedBy, files, description = `Work by ${claimedBy}`) {
    return (await this.call('file_intent_create', { claimedBy, files, description })).id;
  }

  write(path, text) {
    return writeFile(join(this.repository.root, path), text);
  }

  async address() {
    return (this.url = new URL(await this.dibs('board', '--no-open')));
  }

  async open(view = 'Now') {
    await this.page.goto((await this.address()).href);
    await this.show(view);
  }

  async show(view) {
    await this.page.getByRole('link', { name: view }).click();
    await this.page.getByRole('main', { name: view }).waitFor();
  }

  card(name) {
    return this.page.getByRole('region', { name, exact: true });
  }
}

export function testBoard(name, body) {
  test(name, async (t) => {
    const repository = await Repository.create(t);
    const context = await browser.newContext({ colorScheme: 'light' });
    repository.defer(() => context.close());
    const board = new Board(repository, await context.newPage());
    await body(board, board.page);
    assert.deepEqual(board.faults, []);
  });
}

/** Waits until each of the texts is somewhere in the element. */
export async function shows(locator, ...texts) {
  for (const hasText of texts) await locator.filter({ hasText }).first().waitFor();
}

export const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
