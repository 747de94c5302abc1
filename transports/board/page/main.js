// The frame around the views: navigation, the theme, the keys and the state of the connection.

import { about, adoptToken, Refusal } from './api.js';
import * as changes from './changes.js';
import * as contention from './contention.js';
import { h, patch } from './dom.js';
import { follow } from './live.js';
import * as now from './now.js';
import * as plans from './plans.js';
import { requests } from './screen.js';
import * as timeline from './timeline.js';
import { code, empty, text } from './widgets.js';

/** @typedef {import('./screen.js').View} View */

/** @type {Map<string, View>} */
const VIEWS = new Map(Object.entries({ now, plans, timeline, changes, contention }));
const CONNECTIONS = { connecting: 'Connecting', live: 'Live', offline: 'Reconnecting', unauthorized: 'No access' };
const ANNOUNCEMENT_MS = 6000;

const root = /** @type {HTMLElement} */ (document.getElementById('board'));
/** @type {Set<View>} */
const loaded = new Set();
/** @type {import('./live.js').Connection} */
let connection = 'connecting';
let loading = Promise.resolve();
let fault = '';
let announcement = { message: '' };
let drawnAt = 0;

const visibleView = () => VIEWS.get(location.hash.slice(1)) ?? now;

/** Loads take turns, so that a slow reply cannot replace a newer one. */
function refresh() {
  const turn = loading.then(async () => {
    const view = visibleView();
    try {
      await view.load();
      loaded.add(view);
      fault = '';
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'unauthorized') throw error;
      fault = error.message;
    }
    draw();
  });
  // `follow` notices a lost server by itself.
  loading = turn.catch(() => {});
  return turn;
}

function draw() {
  const view = visibleView();
  const focused = document.activeElement;
  patch(root, [
    header(view),
    h('div', { role: 'alert' }, trouble()),
    h('main', { key: view.title, 'aria-label': view.title, class: connection }, content(view)),
    h('div.announcement', { role: 'status' }, announcement.message && text(announcement.message)),
  ]);
  // An element loses the focus when it moves among its siblings.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  const title = [view.title, repositoryName(), 'dibs'].filter(Boolean).join(' · ');
  if (document.title !== title) document.title = title;
  drawnAt = performance.now();
}

/** @param {View} view */
function content(view) {
  if (connection === 'unauthorized') {
    return empty('This page needs its token', 'Run ', code('dibs board'), ' in your repository, and open the address that it prints.');
  }
  if (!loaded.has(view)) return !fault && connection !== 'offline' && h('p.loading', {}, 'Loading…');
  try {
    return view.render();
  } catch (error) {
    // A fault in one view must not pass for a lost server, or take the others with it.
    reportError(error);
    return empty('This view could not be drawn', "The browser's console has the reason.");
  }
}

function trouble() {
  if (connection !== 'offline') return fault && h('p.banner', {}, 'This view could not be loaded. ', text(fault));
  return h('p.banner', {}, 'The server is not running, so this may be out of date. The page reconnects when an agent or ',
    code('dibs board'), ' starts it.');
}

const repositoryName = () => about.repository.split('/').findLast(Boolean) ?? '';

/** @param {View} current */
function header(current) {
  const links = [...VIEWS].map(([name, view], index) =>
    h('a', { href: `#${name}`, title: `Key ${index + 1}`, 'aria-current': view === current && 'page' }, view.title));
  return h('header.top', {},
    h('h1', { title: `dibs ${about.version}` }, h('img', { src: 'icon.svg', alt: '' }), 'dibs'),
    h('span.repository.clip', { title: about.repository }, text(repositoryName())),
    h('nav', { 'aria-label': 'Views' }, links),
    h('span.connection', { class: connection }, CONNECTIONS[connection]),
    h('button.quiet', { onclick: switchTheme, 'aria-label': 'Switch theme', title: 'Switch theme' }, h('span.half-moon')));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  dataset.theme = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
  localStorage.setItem('theme', dataset.theme === system ? '' : dataset.theme);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof Element && event.target.closest('input, select, dialog');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = [...VIEWS.keys()][Number(event.key) - 1];
  if (name) location.hash = name;
  if (event.key === '/') {
    event.preventDefault();
    root.querySelector('input')?.focus();
  }
}

const refreshSoon = () => void refresh().catch(() => {});

requests.addEventListener('redraw', draw);
requests.addEventListener('reload', refreshSoon);
requests.addEventListener('announce', (event) => {
  const shown = (announcement = { message: /** @type {CustomEvent<string>} */ (event).detail });
  draw();
  setTimeout(() => {
    shown.message = '';
    draw();
  }, ANNOUNCEMENT_MS);
});
addEventListener('keydown', onKey);
addEventListener('hashchange', () => {
  adoptToken();
  draw();
  refreshSoon();
});
setInterval(() => {
  const isDue = performance.now() - drawnAt > 900;
  if (isDue && visibleView().ticks && connection === 'live' && !document.hidden) draw();
}, 1000);

document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
adoptToken();
draw();
follow(refresh, (state) => {
  connection = state;
  draw();
});
