// The parts that views share.

import { h } from './dom.js';
import { number } from './format.js';
import { redraw, reload } from './screen.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./dom.js').Children} Children */

const PAGE_OF_MORE = 50;

/** How far each list has been extended, and which branches were opened or shut, by key. */
const extended = /** @type {Map<string, number>} */ (new Map());
const opened = /** @type {Map<string, boolean>} */ (new Map());

/** An agent's words, whose direction does not spread to the words around them. @param {string} words */
export const text = (words) => h('bdi', {}, words);

/** @param {string} words */
export const code = (words) => h('code', { dir: 'ltr' }, words);

/** @param {string} label @param {string} tone */
export const badge = (label, tone = '') => h('span.badge', { class: tone }, label);

/** A name, with a colour that is the same in every view. @param {string} name */
export function agent(name) {
  let hash = 0x811c9dc5;
  for (const letter of name) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  const hue = (hash >>> 0) % 360;
  return h('span.agent', { title: name }, h('i', { style: { background: `oklch(68% 0.13 ${hue})` } }), text(name));
}

/** The first few of some paths, on one line. @param {string[]} all */
export function paths(all, most = 3) {
  return h('span.paths', { title: all.slice(0, 30).join('\n') },
    all.slice(0, most).map(code), all.length > most && `+${number(all.length - most)}`);
}

/** @param {string} heading @param {Children} aside @param {Children[]} body */
export const card = (heading, aside, ...body) =>
  h('section.card', { key: heading, 'aria-label': heading },
    h('header', {}, h('h2', {}, heading), h('span.aside', {}, aside)), ...body);

/** @param {string} heading @param {Child[]} advice */
export const empty = (heading, ...advice) => h('div.empty', {}, h('h2', {}, heading), h('p', {}, advice));

/** @param {Child[]} words */
export const note = (...words) => h('p.note', {}, words);

/** @param {string} label @param {string} value @param {string | false} tone */
export const figure = (label, value, tone = '') =>
  h('div.figure', { class: tone }, h('strong', {}, value), h('span', {}, label));

/**
 * Draws the first items only, and a button for more.
 * @template T
 * @param {string} key @param {T[]} items @param {number} first @param {(item: T, index: number) => Child} render
 */
export function some(key, items, first, render) {
  const shown = extended.get(key) ?? first;
  const left = items.length - shown;
  const onclick = () => {
    extended.set(key, shown + PAGE_OF_MORE);
    redraw();
  };
  const label = left > PAGE_OF_MORE ? `Show ${PAGE_OF_MORE} more of ${number(left)}` : `Show ${left} more`;
  return [...items.slice(0, shown).map(render), left > 0 && h('button.more', { key: '\0more', onclick }, label)];
}

/**
 * A disclosure whose body is made only while it is open.
 * @param {string} key @param {Children} summary @param {() => Children} body
 */
export function branch(key, summary, body, startsOpen = false) {
  const open = opened.get(key) ?? startsOpen;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    opened.set(key, !open);
    redraw();
  };
  return h('details', { key, open }, h('summary', { onclick }, summary), open && h('div.inside', {}, body()));
}

/** A search box, and what was typed into it. */
export class Filter {
  typed = '';

  /** @param {string} label @param {() => void} onChange */
  constructor(label, onChange = redraw) {
    this.label = label;
    this.onChange = onChange;
  }

  /** Whether every typed word is in one of the texts. @param {() => (string | undefined)[]} texts */
  accepts(texts) {
    if (!this.typed) return true;
    const all = texts().join('\n').toLowerCase();
    return this.typed.toLowerCase().split(' ').every((word) => all.includes(word));
  }

  render() {
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      this.typed = target.value;
      this.onChange();
    };
    return h('input', { key: 'filter', type: 'search', placeholder: this.label, 'aria-label': this.label, value: this.typed, oninput });
  }
}

/** A choice of how far back a view looks. */
export class Period {
  /** @param {Record<string, number>} choices Minutes, by label. @param {number} minutes */
  constructor(choices, minutes) {
    this.choices = choices;
    this.minutes = minutes;
  }

  render() {
    const buttons = Object.entries(this.choices).map(([label, minutes]) => {
      const onclick = () => {
        this.minutes = minutes;
        reload();
      };
      return h('button', { onclick, 'aria-pressed': String(minutes === this.minutes) }, label);
    });
    return h('div.segments', { key: 'period', role: 'group', 'aria-label': 'Period' }, buttons);
  }
}
