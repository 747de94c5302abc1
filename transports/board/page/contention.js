// Contention: the files that cost the most waiting, and the agents that waited.

import { call } from './api.js';
import { h } from './dom.js';
import { count, duration, number, percent } from './format.js';
import { agent, branch, card, code, empty, Filter, note, Period, some } from './widgets.js';

/** @typedef {{waitedSeconds: number, waits: number, denials: number}} Cost */
/** @typedef {Cost & {agent: string}} AgentCost */
/** @typedef {Cost & {filePath: string, agents: AgentCost[]}} FileCost */

export const title = 'Contention';

const MOST_FILES = 200;
const period = new Period({ '1 hour': 60, '1 day': 1440, '1 week': 10_080, '30 days': 43_200 }, 10_080);
const filter = new Filter('Filter by file or agent');
/** @type {{files: FileCost[], agents: AgentCost[], truncated: boolean}} */
let report = { files: [], agents: [], truncated: false };

export async function load() {
  report = await call('contention', { minutes: period.minutes, limit: MOST_FILES });
}

export function render() {
  const toolbar = h('div.toolbar', {}, period.render(), filter.render());
  const [worst] = report.files;
  if (!worst) {
    return [toolbar, empty('Nobody waited in this period', 'When agents queue for a file, it is ranked here by the time that they lost. The file at the top is the one to split.')];
  }
  const files = report.files.filter((file) => filter.accepts(() => [file.filePath, ...file.agents.map((it) => it.agent)]));
  const agents = report.agents.filter((it) => filter.accepts(() => [it.agent]));
  return [
    toolbar,
    worst.waitedSeconds >= 1 && h('p.advice', {}, code(worst.filePath),
      ` cost the most: ${duration(1000 * worst.waitedSeconds)} of waiting, by ${count(worst.agents.length, 'agent')}.`,
      ' Splitting it, or claiming only sections of it, would help most.'),
    h('div.columns.costs', { key: 'costs' },
      card('Files', 'Open one to see who waited', headings('file'),
        some('costly files', files, 20, (file) =>
          branch(`cost ${file.filePath}`, cells(code(file.filePath), file, worst), () =>
            some(`cost ${file.filePath}`, file.agents, 8, (it) => agentRow(it, worst)))),
        !files.length && note('No file matches the filter.'),
        report.truncated && note('There was more contention than is shown here.')),
      card('Agents', '', headings('agent'),
        some('waiting agents', agents, 20, (it) => agentRow(it, report.agents[0])),
        !agents.length && note('No agent matches the filter.'))),
  ];
}

/** @param {string} subject */
const headings = (subject) => h('div.cost.aside', {}, h('span', {}, subject), h('span', {}, 'waited'), h('span', {}, 'waits'),
  h('span', { title: 'Edits that the guard denied' }, 'denied'));

/** @param {AgentCost} cost @param {Cost} worst */
const agentRow = (cost, worst) => h('div.cost', { key: cost.agent }, cells(agent(cost.agent), cost, worst));

/** @param {import('./dom.js').Tag} name @param {Cost} cost @param {Cost} worst */
function cells(name, { waitedSeconds, waits, denials }, worst) {
  const width = percent(Math.min(1, waitedSeconds / (worst.waitedSeconds || 1)));
  return [
    h('div', {}, h('div.clip', {}, name), h('div.meter', {}, h('i.waiting', { style: { width } }))),
    h('strong', {}, duration(1000 * waitedSeconds)),
    h('span', { title: 'waits' }, number(waits)),
    h('span', { title: 'denied edits' }, denials ? number(denials) : '–'),
  ];
}
