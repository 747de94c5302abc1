import assert from 'node:assert/strict';

/** One named agent behind an official client. Every reply's envelope is checked on the way. */
export class Agent {
  /** What the client could not make sense of: stray output, or a reply that it did not await. */
  protocolErrors = [];
  #library;

  constructor(name, client, library) {
    this.name = name;
    this.client = client;
    this.#library = library;
    client.onerror = (error) => this.protocolErrors.push(error.message);
  }

  /** The result of a call that must succeed. */
  async call(tool, args, options) {
    const reply = await this.#send(tool, args, options);
    assert.ok(!reply.isError, `${tool} was refused: ${reply.content[0].text}`);
    assert.equal(reply.structuredContent.warnings, undefined, `${tool} ignored an argument`);
    return reply.structuredContent;
  }

  /** The error of a call that must be refused. */
  async refusal(tool, args) {
    const reply = await this.#send(tool, args);
    assert.equal(reply.isError, true, `${tool} was not refused: ${reply.content[0].text}`);
    assert.match(reply.structuredContent.error.message, /\w/);
    return reply.structuredContent.error;
  }

  claim(files, extra) {
    return this.call('file_intent_create', this.#claimArguments(files, extra));
  }

  refusedClaim(files, extra) {
    return this.refusal('file_intent_create', this.#claimArguments(files, extra));
  }

  get({ id }) {
    return this.call('file_intent_get', { id });
  }

  wait({ id }, options) {
    return this.call('file_intent_wait', { id, timeoutSeconds: 50 }, options);
  }

  complete({ id }) {
    return this.call('file_intent_complete', { id, closedBy: this.name });
  }

  #claimArguments(files, extra) {
    return { files, description: `Work by ${this.name}`, claimedBy: this.name, ...extra };
  }

  async #send(name, args, options) {
    const reply = await this.#library.callTool(this.client, { name, arguments: args }, options);
    assert.deepEqual(reply.content.map((block) => JSON.parse(block.text)), [reply.structuredContent]);
    return reply;
  }
}
