import assert from 'node:assert/strict';

/** Compares the fields that `expected` names, and ignores the rest of `actual`. */
export function assertFields(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}

/** Checks that a list reply holds just these intents, in this order. */
export function assertIntents(reply, expected) {
  const idOf = (intent) => intent.id;
  assert.deepEqual(reply.intents.map(idOf), expected.map(idOf));
}
