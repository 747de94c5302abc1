import assert from 'node:assert/strict';
import { assertFields } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

testEachClient('two agents work through a plan whose tasks share a file', async ({ connect }) => {
  const ada = await connect('ada');
  const ben = await connect('ben');
  const { planId } = await ada.call('actionPlan_create', {
    name: 'Checkout',
    tasks: [
      { id: 'cart', name: 'Cart', files: ['shop/cart.go'] },
      { id: 'tax', name: 'Tax', files: ['shop/cart.go', 'shop/tax.go'] },
    ],
  });
  const claimNext = (agent, extra) =>
    agent.call('actionPlan_claim_next', { planId, agentId: agent.name, ...extra });
  const finish = (agent, taskId, result) =>
    agent.call('actionPlan_update_task', {
      planId,
      taskId,
      agentId: agent.name,
      task: { status: 'completed', result },
    });

  const task = { id: 'pay', name: 'Pay', dependencies: ['Cart', 'tax'] };
  const added = await ada.call('actionPlan_add_task', { planId, task });
  assertFields(added, { status: 'blocked', dependencies: ['cart', 'tax'] });

  const first = await claimNext(ada);
  assertFields(first.task, { id: 'cart', status: 'in-progress', intentId: first.intent.id });
  assertFields(first.intent, { status: 'active', claimedBy: 'ada' });
  const refused = await ben.refusal('actionPlan_claim_next', { planId, agentId: 'ben', taskId: 'tax' });
  assertFields(refused, { code: 'conflict', blockedFiles: ['shop/cart.go'] });

  const waiting = claimNext(ben, { waitSeconds: 50 });
  await finish(ada, 'cart', 'In cents');
  assertFields((await waiting).task, { id: 'tax', assignedTo: 'ben' });
  assertFields(await finish(ben, 'tax', 'Flat rate'), { unblocked: ['pay'] });

  const { dependencyResults } = await claimNext(ada);
  assert.deepEqual(dependencyResults.map(({ result }) => result), ['In cents', 'Flat rate']);
  await finish(ada, 'pay');
  assertFields(await claimNext(ben), { reason: 'done' });

  await ada.call('actionPlan_update', { planId, name: 'Shipped' });
  assertFields(await ben.call('actionPlan_get', { planId }), { name: 'Shipped', status: 'completed' });
  assertFields(await ada.call('actionPlan_delete', { planId }), { planId, deleted: true });
  assertFields(await ben.call('actionPlan_getAll', {}), { plans: [] });
  assert.deepEqual([...ada.protocolErrors, ...ben.protocolErrors], []);
});
