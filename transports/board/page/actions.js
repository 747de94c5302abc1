// What a person can do to a claim. Both are recorded under the person's name.

import { about, call, Refusal } from './api.js';
import { h, patch } from './dom.js';
import { announce, reload } from './screen.js';
import { paths, text } from './widgets.js';

/** @typedef {import('./api.js').Span} Span */

const PRIORITIES = Array.from({ length: 10 }, (_, index) => h('option', { value: 10 - index }, `P${10 - index}`));

/** @param {Span} intent */
export function controls(intent) {
  const whose = `${intent.agent}'s claim ${intent.id}`;
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const priority = Number(target.value);
    act('file_intent_update', { id: intent.id, priority, updatedBy: about.person }, `Gave ${whose} priority ${priority}.`);
  };
  const onclick = async () => {
    if (!(await confirmRelease(intent))) return;
    act('file_intent_cancel', { id: intent.id, closedBy: about.person, force: true }, `Released ${whose}.`);
  };
  return h('span.controls', {},
    h('select', { 'aria-label': `Priority of ${whose}`, title: 'Priority: higher goes first', value: intent.priority, onchange }, PRIORITIES),
    h('button', { 'aria-label': `Release ${whose}`, onclick }, 'Release'));
}

/** @param {string} tool @param {object} args @param {string} success */
async function act(tool, args, success) {
  try {
    await call(tool, args);
    announce(success);
  } catch (error) {
    announce(error instanceof Refusal ? error.message : 'The server did not answer, so that may not have been done.');
  }
  reload();
}

/** @param {Span} intent @returns {Promise<boolean>} */
function confirmRelease(intent) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  const consequence = intent.status === 'queued'
    ? 'It loses its place in the queue.'
    : 'Its files go to whoever is next. The agent is not stopped, and its edits stay on disk.';
  dialog.setAttribute('aria-labelledby', 'question');
  patch(dialog, [
    h('h2', { id: 'question' }, 'Release ', text(intent.agent), `'s claim ${intent.id}?`),
    h('blockquote', {}, h('div.clip', {}, text(intent.description)), paths(intent.files)),
    h('p', {}, consequence, ' This is recorded as done by ', text(about.person), '.'),
    h('footer', {},
      h('button', { autofocus: true, onclick: () => dialog.close() }, 'Keep it'),
      h('button.danger', { onclick: () => dialog.close('release') }, 'Release')),
  ]);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'release');
    };
  });
}
