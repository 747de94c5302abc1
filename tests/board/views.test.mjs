import assert from 'node:assert/strict';
import { shows, testBoard } from './support/board.mjs';

testBoard('each view says what will appear in it', async (board, page) => {
  await board.open();
  const advice = {
    Now: 'dibs claim',
    Plans: 'actionPlan_create',
    Timeline: 'No claims in this period',
    Changes: 'start_controlled_change',
    Contention: 'Nobody waited',
  };
  for (const [view, words] of Object.entries(advice)) {
    await board.show(view);
    await shows(page.getByRole('main'), words);
  }
});

testBoard('Now follows claims, queues and deadlocks as they happen', async (board, page) => {
  await board.open();
  await shows(page.getByRole('main'), 'Nobody holds a file');
  await board.claim('ann', ['src/a.py']);
  await shows(board.card('Files held'), 'src/', 'a.py', 'ann');

  await board.claim('bob', ['src/b.py']);
  const bobs = await board.claim('bob', ['src/a.py']);
  const cys = await board.claim('cy', ['src/a.py']);
  await shows(board.card('Queues').locator(`[data-intent=${bobs}]`), 'waits for ann');
  await shows(board.card('Queues').locator(`[data-intent=${cys}]`), 'behind bob');

  await board.claim('ann', ['src/b.py']);
  await shows(board.card('Deadlocks'), 'keeps bob from src/a.py', 'keeps ann from src/b.py');
});

testBoard('Timeline and Contention show who waited, and for which file', async (board, page) => {
  const anns = await board.claim('ann', ['hot.py']);
  await board.claim('bob', ['hot.py', 'calm.py'], 'Tidy up');
  await board.call('file_intent_complete', { id: anns, closedBy: 'ann' });

  await board.open('Timeline');
  const lane = (name) => page.locator('details', { hasText: name });
  await lane('bob').locator('.bar.waiting').waitFor();
  assert.equal(await lane('bob').locator('.bar.holding').count(), 1);
  assert.equal(await lane('ann').locator('.bar.waiting').count(), 0);
  await lane('bob').locator('summary').click();
  await shows(lane('bob').locator('.past'), 'Tidy up', 'active');

  await board.show('Contention');
  await board.card('Files').getByText('hot.py').click();
  await shows(board.card('Files'), 'bob');
  await shows(board.card('Agents'), 'bob');
  assert.equal(await page.getByText('calm.py').count(), 0);
});

testBoard('Plans draws tasks with their status, agent and critical path', async (board, page) => {
  const tasks = [
    { id: 'constructor', name: 'Schema', estimatedTime: 5 },
    { id: 'api', name: 'Endpoints', dependencies: ['constructor'], estimatedTime: 9 },
    { id: 'docs', name: 'Manual', dependencies: ['constructor', 'missing'] },
  ];
  await board.call('actionPlan_create', { planId: 'shop', name: 'Shop', tasks });
  await board.open('Plans');
  const node = (name) => board.card('Graph').getByRole('button', { name });
  await shows(node('Schema'), 'ready');
  assert.deepEqual(await page.locator('.node.on-path > span').allTextContents(), ['Schema', 'Endpoints']);
  assert.equal(await page.locator('.edge').count(), 2);
  assert.ok((await node('Schema').boundingBox()).x < (await node('Endpoints').boundingBox()).x);

  await board.call('actionPlan_claim_next', { planId: 'shop', agentId: 'ann' });
  await shows(node('Schema'), 'running', 'ann');
  await node('Manual').click();
  await shows(board.card('Task'), 'Schema', 'missing (no such task)');
});

testBoard('a large plan is drawn around the task that is picked', async (board, page) => {
  const tasks = Array.from({ length: 1200 }, (_, n) => ({ id: `t${n}`, name: `Step ${n}`, dependencies: n ? [`t${n - 1}`] : [] }));
  await board.call('actionPlan_create', { name: 'Long', tasks });
  await board.open('Plans');
  await shows(board.card('Graph'), 'of 1,200 tasks', 'Step 0');
  await page.getByRole('searchbox').fill('1199');
  await board.card('Tasks').getByRole('button', { name: 'Step 1199' }).click();
  await shows(board.card('Graph'), 'Step 1198');
  assert.ok((await page.locator('.node').count()) < 100);
});

testBoard('Changes shows a refusal, then the receipt, and searches memory', async (board, page) => {
  await board.call('record_memory', { statement: 'Prices are in cents', subject_paths: ['prices.py'] });
  const start = { scope: ['cart.py'], intent: 'Add a cart', agent: 'ann' };
  const { intent_id } = await board.call('start_controlled_change', start);
  await board.write('cart.py', 'def broken(:\n');
  await board.call('finish_controlled_change', { intent_id });

  await board.open('Changes');
  await board.card('Changes').getByText('Add a cart').click();
  await shows(board.card('Changes'), 'violated', 'syntax error', 'cart.py:1');

  await board.write('cart.py', 'ITEMS = []\n');
  const { receipt } = await board.call('finish_controlled_change', { intent_id, review_text: 'Starts empty' });
  await shows(board.card('Changes'), 'accepted', receipt.digest, 'cart.py+1', 'Starts empty');

  await shows(board.card('Memory'), 'Starts empty', 'Prices are in cents');
  await page.getByRole('searchbox', { name: 'Search memory' }).fill('cents');
  await board.card('Memory').getByText('Starts empty').waitFor({ state: 'detached' });
  await shows(board.card('Memory'), 'Prices are in cents');
});

testBoard('markup in a description, a name or a file name stays text in every view', async (board, page) => {
  const words = '<img src=x onerror=alert(1)><b>bold</b>';
  const file = '<img src=y onerror=alert(2)>.py';
  const name = '<b>ann</b>';
  await board.call('start_controlled_change', { scope: [file], intent: words, agent: name });
  await board.claim('bob', [file], 'gpj.\u202eexe');
  await board.call('actionPlan_create', { name: words, tasks: [{ name: words, files: [file] }] });
  await board.call('record_memory', { statement: words, subject_paths: [file] });

  await board.open();
  const expected = {
    Now: [words, file, name, 'gpj.\ufffdexe'],
    Plans: [words, 'ready'],
    Timeline: [name],
    Changes: [words, file, name],
    Contention: [file],
  };
  for (const [view, texts] of Object.entries(expected)) {
    await board.show(view);
    await shows(page.getByRole('main'), ...texts);
    assert.equal(await page.locator('main img, main b').count(), 0, view);
  }
});
