import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { request } from 'node:http';
import { ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { assertFields } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';
import { DIBS } from './support/repository.mjs';

const [STATUS, LOG, CONTENTION] = ['dibs://status', 'dibs://log', 'dibs://contention'];
const PATIENCE_MS = 30_000;

async function read({ client }, uri) {
  const { contents } = await client.readResource({ uri });
  assert.equal(contents.length, 1);
  assertFields(contents[0], { uri, mimeType: 'application/json' });
  return JSON.parse(contents[0].text);
}

const canSubscribe = ({ library, transport }) => transport === 'stdio' || library.era === 'modern';

/** One agent's subscriptions, made in the way of its era. */
class Watcher {
  /** The URI of each update, in order. */
  updates = [];
  #agent;
  #isModern;
  #arrivals = new EventEmitter();

  constructor(agent, library) {
    this.#agent = agent;
    this.#isModern = library.era === 'modern';
    const kind = library.era ? 'notifications/resources/updated' : ResourceUpdatedNotificationSchema;
    agent.client.setNotificationHandler(kind, ({ params }) => {
      this.updates.push(params.uri);
      this.#arrivals.emit('update');
    });
  }

  /** Awaits the update that comes on subscribing. Returns a function that ends the subscription. */
  async subscribe(uri) {
    const { client } = this.#agent;
    const subscription = await (this.#isModern
      ? client.listen({ resourceSubscriptions: [uri] })
      : client.subscribeResource({ uri }));
    while (!this.updates.includes(uri)) await this.#nextUpdate();
    return () => (this.#isModern ? subscription.close() : client.unsubscribeResource({ uri }));
  }

  /** Does `act`, and reads the resource after each of its updates until it `isReady`. */
  async follow(uri, act, isReady) {
    let seen = this.updates.length;
    await act();
    do {
      while (!this.updates.includes(uri, seen)) await this.#nextUpdate();
      seen = this.updates.length;
    } while (!isReady(await read(this.#agent, uri)));
  }

  #nextUpdate() {
    return once(this.#arrivals, 'update', { signal: AbortSignal.timeout(PATIENCE_MS) });
  }
}

testEachClient('a client reads the status, the log and the contention', async ({ connect }) => {
  const [ada, ben] = [await connect('ada'), await connect('ben')];
  const { resourceTemplates } = await ada.client.listResourceTemplates();
  assert.deepEqual(resourceTemplates.map((template) => template.uriTemplate), ['dibs://log{?after}']);
  assert.deepEqual((await read(ada, LOG)).events, []);

  const held = await ada.claim(['notes.md']);
  const queued = await ben.claim(['notes.md']);
  assertFields(await read(ada, STATUS), { active: 1, queued: 1 });
  assertFields((await read(ada, CONTENTION)).files[0], { filePath: 'notes.md', waits: 1 });

  const before = await read(ada, LOG);
  assert.deepEqual(before.events.map((event) => event.intentId), [held.id, queued.id]);
  await ada.complete(held);
  const { events, after, last } = await read(ada, `${LOG}?after=${before.after}`);
  assert.deepEqual(events.map((event) => event.type), ['intent_closed', 'intent_granted']);
  assert.equal(after, last);
  assert.deepEqual((await read(ada, `${LOG}?after=${after}`)).events, []);
  assert.deepEqual(ada.protocolErrors, []);
});

testEachClient('other URIs are errors, and reach no other tool', async ({ connect }) => {
  const ada = await connect('ada');
  for (const uri of ['dibs://nothing', 'dibs://check', 'dibs://status/more', 'other://status']) {
    await assert.rejects(read(ada, uri), /Unknown resource/);
  }
  await assert.rejects(read(ada, `${LOG}?after=soon`), { code: -32602, message: /after/ });
  assertFields(await read(ada, STATUS), { active: 0 });
});

testEachClient('a subscriber is told of events until it unsubscribes', async (context) => {
  const [ada, ben] = [await context.connect('ada'), await context.connect('ben')];
  assert.equal(ada.client.getServerCapabilities().resources.subscribe, canSubscribe(context));
  const watcher = new Watcher(ada, context.library);
  if (!canSubscribe(context)) return assert.rejects(watcher.subscribe(STATUS));

  const unsubscribe = await watcher.subscribe(STATUS);
  await watcher.subscribe(LOG);
  await watcher.follow(STATUS, () => ben.claim(['a.md']), (status) => status.active === 1);

  await unsubscribe();
  await watcher.follow(LOG, () => ben.claim(['b.md']), (log) => log.events.length === 2);
  watcher.updates.length = 0;
  await watcher.follow(LOG, () => ben.claim(['c.md']), (log) => log.events.length === 3);
  assert.deepEqual(new Set(watcher.updates), new Set([LOG]));
});

testEachClient(
  'a subscription outlives its server',
  async ({ connect, library, repository }) => {
    const [ada, ben] = [await connect('ada'), await connect('ben')];
    const watcher = new Watcher(ada, library);
    await watcher.subscribe(STATUS);
    // More restarts than a call is resent through.
    for (let held = 1; held <= 6; held++) {
      await watcher.follow(STATUS, () => repository.stopServer(), () => true);
      await watcher.follow(STATUS, () => ben.claim([`${held}.md`]), (status) => status.active === held);
    }
    assert.deepEqual(ada.protocolErrors, []);
  },
  ['stdio'],
);

/** Its updates are so long that a few fill every buffer on the way. */
const LONG_LISTEN = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'subscriptions/listen',
  params: {
    notifications: { resourceSubscriptions: [`${STATUS}?padding=${'x'.repeat(2_000_000)}`] },
    _meta: {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    },
  },
});

const DEAF_SUBSCRIBERS = {
  async stdio(repository) {
    const bridge = spawn(DIBS, ['mcp'], repository.processOptions);
    repository.defer(() => bridge.kill('SIGKILL'));
    bridge.stdin.write(`${LONG_LISTEN}\n`);
    await once(bridge.stdout, 'readable');
  },
  async http(repository) {
    const headers = {
      Authorization: `Bearer ${repository.token}`,
      'Content-Type': 'application/json',
      'MCP-Protocol-Version': '2026-07-28',
      'Mcp-Method': 'subscriptions/listen',
    };
    const listening = request(await repository.httpUrl(), { method: 'POST', headers, agent: false });
    repository.defer(() => listening.destroy());
    const [response] = await once(listening.end(LONG_LISTEN), 'response');
    assert.equal(response.headers['content-type'], 'text/event-stream');
  },
};

testEachClient('a subscriber that never reads stops nobody', async (context) => {
  await DEAF_SUBSCRIBERS[context.transport](context.repository);
  const ada = await context.connect('ada', { over: canSubscribe(context) ? context.transport : 'stdio' });
  const watcher = new Watcher(ada, context.library);
  await watcher.subscribe(STATUS);
  for (let held = 1; held <= 8; held++) {
    await watcher.follow(STATUS, () => ada.claim([`${held}.md`]), (status) => status.active === held);
  }
});
