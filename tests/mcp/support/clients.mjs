import { describe, test } from 'node:test';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as SdkStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as SdkHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Agent } from './agent.mjs';
import { DIBS, Repository } from './repository.mjs';

const CLIENT_INFO = { name: 'dibs-tests', version: '1' };

const sdk = {
  name: 'sdk',
  Stdio: SdkStdio,
  Http: SdkHttp,
  create: () => new SdkClient(CLIENT_INFO),
  callTool: (client, params, options) => client.callTool(params, undefined, options),
};

const clientInMode = (name, mode, era) => ({
  name: `client (${name})`,
  era,
  Stdio: StdioClientTransport,
  Http: StreamableHTTPClientTransport,
  create: () => new Client(CLIENT_INFO, { versionNegotiation: { mode } }),
  callTool: (client, params, options) => client.callTool(params, options),
});

const LIBRARIES = [
  sdk,
  clientInMode('legacy', 'legacy', 'legacy'),
  clientInMode('auto', 'auto', 'modern'),
  clientInMode('modern', { pin: '2026-07-28' }, 'modern'),
];

const TRANSPORTS = {
  stdio: (library, repository) =>
    new library.Stdio({ command: DIBS, args: ['mcp'], ...repository.processOptions }),
  http: async (library, repository, token = repository.token) =>
    new library.Http(await repository.httpUrl(), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    }),
};

/**
 * Runs `body` once for each official client and transport, each time in a new repository.
 * Its `connect(name)` gives an Agent with a connection of its own.
 */
export function testEachClient(title, body, transports = Object.keys(TRANSPORTS)) {
  describe(title, () => {
    for (const library of LIBRARIES) {
      for (const transport of transports) {
        test(`${library.name} over ${transport}`, async (t) => {
          const repository = await Repository.create(t);
          const connect = async (name, { over = transport, token } = {}) => {
            const client = library.create();
            const agent = new Agent(name, client, library);
            repository.defer(() => client.close());
            await client.connect(await TRANSPORTS[over](library, repository, token));
            return agent;
          };
          await body({ connect, repository, library, transport });
        });
      }
    }
  });
}
