// The official TypeScript SDK serving tools that do nothing: the cost of MCP alone, as most servers pay it.
// Prints its URL once ready, and exits when stdin closes.
//
// It uses generation 2, the low-level Server (no argument validation), long-lived sessions, JSON replies and
// a body parsed beforehand. Generation 1, McpServer, stateless serving and createMcpHandler were no faster.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';

/**
 * @param {Record<string, string>} value
 * @returns {import('@modelcontextprotocol/server').CallToolResult}
 */
function toolResult(value) {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}

const RESULTS = new Map([
  ['file_intent_create', toolResult({ id: 'i1', status: 'active' })],
  ['file_intent_complete', toolResult({ id: 'i1', status: 'completed' })],
]);

/** @type {Map<unknown, NodeStreamableHTTPServerTransport>} */
const sessions = new Map();

async function openSession() {
  const server = new Server({ name: 'do-nothing', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: [...RESULTS.keys()].map((name) => ({ name, inputSchema: { type: 'object' } })),
  }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const result = RESULTS.get(params.name);
    if (!result) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool ${params.name}`);
    return result;
  });
  const transport = new NodeStreamableHTTPServerTransport({
    enableJsonResponse: true,
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
    onsessionclosed: (id) => void sessions.delete(id),
  });
  await server.connect(transport);
  return transport;
}

/**
 * @param {import('node:http').IncomingMessage} request
 * @returns {Promise<string>}
 */
function readBody(request) {
  return new Promise((resolve, reject) => {
    /** @type {Buffer[]} */
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk));
    request.on('end', () => resolve(Buffer.concat(chunks).toString()));
    request.on('error', reject);
  });
}

const http = createServer(async (request, response) => {
  try {
    const body = await readBody(request);
    const transport = sessions.get(request.headers['mcp-session-id']) ?? (await openSession());
    await transport.handleRequest(request, response, body ? JSON.parse(body) : undefined);
  } catch (error) {
    response.statusCode = 400;
    response.end(String(error));
  }
});

// Hundreds of clients connect at once, and then sit idle between measurements.
http.keepAliveTimeout = 0;
http.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (http.address());
  console.log(`http://127.0.0.1:${port}/mcp`);
});

process.stdin.on('end', () => process.exit()).resume();
