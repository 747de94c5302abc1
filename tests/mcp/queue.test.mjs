import assert from 'node:assert/strict';
import { assertFields } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

/** Ada holds a file, and Ben is queued for it. */
async function contend(connect) {
  const ada = await connect('ada');
  const ben = await connect('ben');
  const held = await ada.claim(['lib/parser.py']);
  const queued = await ben.claim(['lib/parser.py', 'lib/lexer.py']);
  return { ada, ben, held, queued };
}

testEachClient('a second claim queues, waits and is handed the files', async ({ connect }) => {
  const { ada, ben, held, queued } = await contend(connect);
  assertFields(held, { status: 'active', canProceed: true, hasOverlap: false });
  assertFields(queued, { status: 'queued', canProceed: false, blockedFiles: ['lib/parser.py'] });
  assertFields(queued.overlappingIntents[0], { intentId: held.id, claimedBy: 'ada', blocking: true });
  assert.match(queued.message, /file_intent_wait/);

  const waiting = ben.wait(queued);
  // The same connection still answers while its wait is open.
  assertFields(await ben.get(queued), { status: 'queued' });
  assertFields(await ada.complete(held), { status: 'completed', closedBy: 'ada' });

  const granted = await waiting;
  assertFields(granted, { id: queued.id, status: 'active', canProceed: true });
  assert.ok(granted.fence > held.fence);
  assert.deepEqual([...ada.protocolErrors, ...ben.protocolErrors], []);
});

testEachClient('a higher priority is served first', async ({ connect }) => {
  const { ada, ben, held, queued } = await contend(connect);
  const cleo = await connect('cleo');
  const urgent = await cleo.claim(['lib/'], { priority: 10 });

  await ada.complete(held);
  assertFields(await cleo.wait(urgent), { status: 'active' });
  assertFields(await ben.get(queued), { status: 'queued' });

  await cleo.complete(urgent);
  assertFields(await ben.wait(queued), { status: 'active' });
});

testEachClient('a wait that runs out says that the intent is still queued', async ({ connect }) => {
  const { ben, queued } = await contend(connect);
  const reply = await ben.call('file_intent_wait', { id: queued.id, timeoutSeconds: 0.05 });
  assertFields(reply, { status: 'queued', canProceed: false });
});

testEachClient('a cancelled wait keeps its place in the queue', async ({ connect, transport }) => {
  const { ada, ben, held, queued } = await contend(connect);
  const cancellation = new AbortController();
  const rejected = assert.rejects(ben.wait(queued, { signal: cancellation.signal }), /lost patience/);
  // Each round trip lets the message before it reach the server.
  await ben.get(queued);
  cancellation.abort(new Error('lost patience'));
  await rejected;
  assertFields(await ben.get(queued), { status: 'queued' });

  await ada.complete(held);
  assertFields(await ben.wait(queued), { status: 'active' });
  // Without sessions, a cancellation over legacy HTTP cannot be tied to its wait, which still replies.
  if (transport === 'stdio') assert.deepEqual(ben.protocolErrors, []);
});
