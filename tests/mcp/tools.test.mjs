// Each file_intent_ tool, called as existing callers call it: rooted paths, entry objects, an environment.
import assert from 'node:assert/strict';
import { assertFields, assertIntents } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

const environmentId = 'shop';
const CART = { filePath: '/shop/cart.go', intentLevel: 3 };

testEachClient('create, get, update, complete and delete', async ({ connect }) => {
  const ada = await connect('ada');
  const details = { environmentId, claimedByName: 'Checkout agent', estimatedDuration: 12, priority: 6 };
  const created = await ada.claim(
    [
      { ...CART, targetSections: ['addItem', 'total'] },
      { filePath: '/docs/cart.md', intentLevel: 2 },
    ],
    details,
  );
  const { id } = created;
  const files = [
    { filePath: 'shop/cart.go', intentLevel: 3, targetSections: ['addItem', 'total'] },
    { filePath: 'docs/cart.md', intentLevel: 2 },
  ];
  assertFields(created, { ...details, files, claimedBy: 'ada', status: 'active', canProceed: true });
  assertFields(await ada.get(created), { ...details, id, files, createdAt: created.createdAt });

  const changes = { priority: 2, estimatedDuration: 45 };
  assertFields(await ada.call('file_intent_update', { id, ...changes }), { ...changes, id, files });
  assertFields(await ada.complete(created), { id, status: 'completed', closedBy: 'ada' });

  assertFields(await ada.call('file_intent_delete', { id }), { id, deleted: true });
  assertFields(await ada.refusal('file_intent_get', { id }), { code: 'not_found' });
});

testEachClient('check for overlap, claim with an expiry, and cancel', async ({ connect }) => {
  const ada = await connect('ada');
  const check = (extra) => ada.call('file_intent_check_overlap', { environmentId, files: [CART], ...extra });
  const free = { hasOverlap: false, canProceed: true };
  assertFields(await check(), free);

  const expiry = { autoExpire: true, maxAutoExpireMinutes: 20 };
  const held = await ada.claim([CART], { environmentId, priority: 9, ...expiry });
  assert.equal(Date.parse(held.expiresAt) - Date.parse(held.grantedAt), 20 * 60_000);
  assertFields(await check(), { hasOverlap: true, canProceed: false, blockedFiles: ['shop/cart.go'] });
  assertFields(await check({ excludeIntentId: held.id }), free);
  assertFields(await check({ environmentId: 'warehouse' }), free);

  const cancelled = await ada.call('file_intent_cancel', { id: held.id, closedBy: 'ada' });
  assertFields(cancelled, { status: 'cancelled', closedBy: 'ada' });
  assertFields(await check(), free);
});

testEachClient('list, and look up by agent, blocker and file', async ({ connect }) => {
  const ada = await connect('ada');
  const ben = await connect('ben');
  const done = await ada.claim([{ filePath: '/shop/tax.go', intentLevel: 4 }], { environmentId });
  await ada.complete(done);
  const held = await ada.claim([CART], { environmentId });
  const queued = await ben.claim([CART], { environmentId });
  const elsewhere = await ben.claim([CART], { environmentId: 'warehouse' });

  const list = (filters) => ada.call('file_intent_list', filters);
  assertIntents(await list({ environmentId, status: ['active'] }), [held]);
  assertIntents(await list({ claimedBy: 'ben' }), [elsewhere, queued]);
  assertIntents(await list({ filePathContains: '/shop/tax' }), [done]);
  assertIntents(await list({ environmentId, createdAfter: '2001-01-01T00:00:00Z' }), [queued, held, done]);
  assertIntents(await list({ createdBefore: '2001-01-01T00:00:00Z' }), []);

  const status = ['active', 'completed'];
  assertIntents(await ada.call('file_intent_get_by_agent', { agentId: 'ada', status }), [held, done]);
  assertIntents(await ada.call('file_intent_get_blocked', { id: held.id }), [queued]);
  assertFields(await ada.call('file_intent_get_files_with_intents', { environmentId }), {
    files: [{ filePath: 'shop/cart.go', intentIds: [held.id] }],
  });
});
