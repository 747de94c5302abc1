// Calls to the server, and the shapes of replies that several views share.

/**
 * @typedef {object} Span An intent, with the times at which it waited and held.
 * @property {string} id
 * @property {string} status
 * @property {string} agent
 * @property {number} priority
 * @property {string} description
 * @property {string[]} files
 * @property {string} createdAt
 * @property {string} [environmentId]
 * @property {string} [grantedAt]
 * @property {string} [closedAt]
 * @property {string} [expiresAt]
 * @property {boolean} [ownerGone]
 * @property {boolean} [isAutomatic]
 * @property {string} [waitsFor] An intent that blocks it: a waiter ahead, or a holder.
 * @property {string[]} [contested] The files that it queued for.
 */

const PATIENCE_MS = 30_000;

/** The server declined a call. Any other error of `call` means that it was not reached. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const about = { repository: '', person: '', version: '' };

/** Moves a token out of the address bar, where it would be seen, bookmarked and shared. */
export function adoptToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  sessionStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname);
}

/** @param {string} tool @param {object} args @returns {Promise<any>} */
export async function call(tool, args = {}) {
  const token = sessionStorage.getItem('token');
  const unauthorized = () => new Refusal('unauthorized', 'This page has no valid token.');
  if (!token) throw unauthorized();
  const response = await fetch(`/api/${tool}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(args),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 401) throw unauthorized();
  if (!response.ok) throw new Refusal('http', `The server answered with status ${response.status}.`);
  const reply = await response.json();
  if (reply.error) throw new Refusal(reply.error.code, reply.error.message);
  return reply;
}
