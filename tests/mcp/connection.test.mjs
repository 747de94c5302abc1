import assert from 'node:assert/strict';
import { assertFields } from './support/assertions.mjs';
import { testEachClient } from './support/clients.mjs';

const INTENT_TOOLS = [
  'file_intent_cancel',
  'file_intent_check_overlap',
  'file_intent_complete',
  'file_intent_create',
  'file_intent_delete',
  'file_intent_get',
  'file_intent_get_blocked',
  'file_intent_get_by_agent',
  'file_intent_get_files_with_intents',
  'file_intent_list',
  'file_intent_update',
  'file_intent_wait',
];

const CHANGE_TOOLS = [
  'analyze_repository',
  'finish_controlled_change',
  'get_relevant_memory',
  'help',
  'manage_change_intent',
  'record_memory',
  'start_controlled_change',
];

testEachClient('a client learns what dibs offers', async ({ connect, library }) => {
  const { client, protocolErrors } = await connect('ada');
  assert.equal(client.getServerVersion().name, 'dibs');
  assert.deepEqual(Object.keys(client.getServerCapabilities()).sort(), ['prompts', 'resources', 'tools']);
  if (library.era) assert.equal(client.getProtocolEra(), library.era);

  const { tools } = await client.listTools();
  const names = tools.map((tool) => tool.name);
  assert.deepEqual(names.filter((name) => name.startsWith('file_intent_')).sort(), INTENT_TOOLS);
  assert.deepEqual(names.filter((name) => !/^(file_intent|actionPlan)_/.test(name)).sort(), CHANGE_TOOLS);
  for (const tool of tools) {
    assert.match(tool.description, /\w/, tool.name);
    assert.equal(tool.outputSchema, undefined, 'clients would hold refusals to an output schema');
    assert.doesNotMatch(JSON.stringify(tool.inputSchema), /"(\$ref|anyOf|oneOf|allOf)":|"type":\[/);
  }
  assert.ok(Buffer.byteLength(JSON.stringify(tools)) <= 20_000, 'a model pays for the list on every turn');

  const { resources } = await client.listResources();
  assert.deepEqual(resources.map(({ uri }) => uri), ['dibs://status', 'dibs://log', 'dibs://contention']);
  assert.deepEqual((await client.listPrompts()).prompts, []);
  assert.deepEqual(protocolErrors, []);
});

testEachClient('an unknown tool is a protocol error, and the connection goes on', async ({ connect }) => {
  const ada = await connect('ada');
  await assert.rejects(ada.call('file_intent_teleport', {}), { code: -32602 });
  assertFields(await ada.claim(['notes.md']), { status: 'active' });
});

testEachClient(
  'HTTP turns away a wrong token',
  async ({ connect }) => {
    await assert.rejects(connect('ada', { token: 'not-the-token' }), (error) => {
      assert.match(`${error.code} ${error.status} ${error.message}`, /\b401\b/);
      return true;
    });
  },
  ['http'],
);

testEachClient(
  'stdio and HTTP agents share one server',
  async ({ connect }) => {
    const ada = await connect('ada');
    const ben = await connect('ben', { over: 'stdio' });
    const held = await ada.claim(['notes.md']);
    const queued = await ben.claim(['notes.md']);
    assertFields(queued, { status: 'queued' });

    const [granted] = await Promise.all([ben.wait(queued), ada.complete(held)]);
    assertFields(granted, { id: queued.id, status: 'active' });
  },
  ['http'],
);

testEachClient(
  'a stdio client outlives its server',
  async ({ connect, repository }) => {
    const ada = await connect('ada');
    const held = await ada.claim(['notes.md']);
    await repository.stopServer();
    assertFields(await ada.get(held), { status: 'active', fence: held.fence });
    assert.deepEqual(ada.protocolErrors, []);
  },
  ['stdio'],
);
