import assert from 'node:assert/strict';
import { assertFields, assertIntents } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

testEachClient('a bad argument is named, and nothing is stored', async ({ connect }) => {
  const ada = await connect('ada');
  const mistakes = [
    [{ files: [] }, 'invalid_argument', 'files'],
    [{ files: ['a.c', { filePath: 'b.c', intentLevel: 9 }] }, 'invalid_argument', 'files[1].intentLevel'],
    [{ priority: 11 }, 'invalid_argument', 'priority'],
    [{ claimedBy: undefined }, 'invalid_argument', 'claimedBy'],
  ];
  for (const [mistake, code, field] of mistakes) {
    assertFields(await ada.refusedClaim(['a.c'], mistake), { code, field });
  }

  const tooLong = await ada.refusedClaim(['x'.repeat(4097)]);
  assert.equal(tooLong.code, 'limit');
  assert.match(tooLong.message, /4,?096/);

  assertIntents(await ada.call('file_intent_list', {}), []);
});

testEachClient('a call that does not apply is refused, and changes nothing', async ({ connect }) => {
  const ada = await connect('ada');
  const ben = await connect('ben');
  const held = await ada.claim(['a.c']);

  const conflict = await ben.refusedClaim(['a.c'], { onConflict: 'fail' });
  assertFields(conflict, { code: 'conflict', canProceed: false, blockedFiles: ['a.c'] });
  assertFields(await ben.refusal('file_intent_get', { id: 'no-such-intent' }), { code: 'not_found' });

  const queued = await ben.claim(['a.c']);
  const completeAsBen = ({ id }) => ben.refusal('file_intent_complete', { id, closedBy: 'ben' });
  assertFields(await completeAsBen(held), { code: 'not_owner' });
  assertFields(await completeAsBen(queued), { code: 'wrong_state' });

  assertIntents(await ada.call('file_intent_list', { status: ['active'] }), [held]);
  assertIntents(await ada.call('file_intent_list', {}), [queued, held]);
});

testEachClient(
  'two running agents cannot share a name',
  async ({ connect }) => {
    const ada = await connect('ada');
    const namesake = await connect('ada');
    await ada.claim(['a.c']);
    assertFields(await namesake.refusedClaim(['b.c']), { code: 'name_in_use' });
  },
  ['stdio'],
);
