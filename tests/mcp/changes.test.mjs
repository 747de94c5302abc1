// Controlled changes, called with the argument names that existing callers send.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { assertFields } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

testEachClient('analyse, start, recall, analyse and finish', async ({ connect, repository }) => {
  const { root } = repository;
  await writeFile(join(root, 'tax.py'), 'RATE = 2\n');
  await writeFile(join(root, 'cart.py'), 'from tax import RATE\n');
  const ada = await connect('ada');
  const note = await ada.call('manage_engineering_memory', {
    root,
    action: 'record_candidate',
    record_type: 'risk_note',
    statement: 'The cart reads RATE',
    subject_path: 'tax.py',
  });

  const analyse = () => ada.call('analyze_repository', { root, analysis_mode: 'full', cache_policy: 'reuse' });
  const { run_id, languages } = await analyse();
  assert.equal(languages.python, 2);
  const change = await ada.call('start_controlled_change', {
    root,
    scope: { allowed_files: ['tax.py'], allowed_related: [], forbidden: ['*.toml'] },
    intent: 'Raise the rate',
    expected_effects: ['Totals grow'],
    on_conflict: 'queue',
    strictness: 'ci',
    ttl_seconds: 600,
    blast_radius_depth: 'auto',
    dirty_scope_policy: 'continue_own_wip',
  });
  const { intent_id } = change;
  assertFields(change, { status: 'active', edit_allowed: true, run_id });
  assertFields(change.blast_radius, { radius_level: 'medium', direct_dependents: ['cart.py'] });
  const recall = { root, intent_id, scope: ['tax.py'], include_stale: true, detail_level: 'compact' };
  assertFields(await ada.call('get_relevant_memory', recall), { records: [note], truncated: false });

  const editAndFinish = async (text) => {
    await writeFile(join(root, 'tax.py'), text);
    return ada.call('finish_controlled_change', {
      intent_id,
      changed_files: ['tax.py'],
      after_run_id: (await analyse()).run_id,
      review_text: 'One constant',
      create_receipt: true,
      detail_level: 'summary',
    });
  };
  assertFields(await editAndFinish('LEVY = 3\n'), { status: 'violated', reason: 'structural_regression' });
  const verdict = await editAndFinish('RATE = 3\n');
  assertFields(verdict, { status: 'accepted', intent_cleared: true });
  assert.match(verdict.receipt.digest, /^[0-9a-f]{64}$/);
  assertFields(await ada.call('manage_change_intent', { action: 'list_workspace', root }), { changes: [] });
  assert.match((await ada.call('help', { topic: 'change_control', detail: 'compact' })).guide, /next_step|finish/);
  assert.deepEqual(ada.protocolErrors, []);
});
