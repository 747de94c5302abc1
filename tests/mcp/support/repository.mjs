import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

const run = promisify(execFile);

export const DIBS = resolve(process.env.DIBS ?? join(import.meta.dirname, '../../../build/dibs'));

// A DIBS_STORE or GIT_DIR of the caller's would point the tests at a real store.
const NEUTRAL_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(DIBS|GIT)_/.test(name)),
);

/** A scratch git repository, which goes with its server and clients when the test ends. */
export class Repository {
  token = randomUUID();
  #cleanups = [];
  #foregroundServer;
  #url;

  static async create(t) {
    const repository = new Repository(await mkdtemp(join(tmpdir(), 'dibs-mcp-')));
    t.after(() => repository.#remove());
    await run('git', ['init', '--quiet'], repository.processOptions);
    return repository;
  }

  constructor(root) {
    this.root = root;
    this.processOptions = { cwd: root, env: { ...NEUTRAL_ENV, DIBS_TOKEN: this.token } };
  }

  /** Runs `cleanup` at the end of the test, before the server stops. */
  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /** The MCP endpoint of `dibs serve --http`, which the first call starts. */
  httpUrl() {
    return (this.#url ??= this.#serve());
  }

  async stopServer() {
    await run(DIBS, ['stop'], { ...this.processOptions, timeout: 30_000 });
  }

  async #serve() {
    const options = { ...this.processOptions, stdio: ['ignore', 'pipe', 'inherit'] };
    this.#foregroundServer = spawn(DIBS, ['serve', '--http', '127.0.0.1:0'], options);
    await once(this.#foregroundServer, 'spawn');
    for await (const line of createInterface(this.#foregroundServer.stdout)) return new URL(line);
    throw new Error('dibs serve ended without printing its URL');
  }

  async #remove() {
    await Promise.allSettled(this.#cleanups.map((cleanup) => cleanup()));
    try {
      await this.stopServer();
    } finally {
      // Should `dibs stop` fail, a live child would hang the test run.
      this.#foregroundServer?.kill('SIGKILL');
      await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}
