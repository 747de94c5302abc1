// The official conformance scenarios, less those for fixture tools, sessions, logging and completions.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { Repository } from './support/repository.mjs';
import { tokenProxyUrl } from './support/token_proxy.mjs';

const CONFORMANCE = join(import.meta.dirname, '../../node_modules/.bin/conformance');
const EXCUSED_CHECKS = join(import.meta.dirname, 'support/needs_fixture_tools.yml');

const IN_BOTH_ERAS = ['tools-list', 'resources-list', 'prompts-list', 'dns-rebinding-protection'];

const SCENARIOS = {
  '2025-11-25': [...IN_BOTH_ERAS, 'server-initialize', 'ping'],
  '2026-07-28': [
    ...IN_BOTH_ERAS,
    'server-stateless',
    'server-sse-multiple-streams', // In the earlier era it checks nothing without a session.
    'http-header-validation',
    'caching',
    'sep-2164-resource-not-found',
  ],
};

function runScenario(repository, url, version, scenario) {
  const args = [
    ...[CONFORMANCE, 'server', '--url', url, '--spec-version', version],
    ...['--scenario', scenario, '--expected-failures', EXCUSED_CHECKS],
  ];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: repository.root }, (error, stdout, stderr) =>
      resolve({ passed: !error, report: stripVTControlCharacters(stdout + stderr) }),
    );
  });
}

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  describe(`conformance to ${version}`, () => {
    for (const scenario of scenarios) {
      test(scenario, async (t) => {
        const repository = await Repository.create(t);
        const url = await tokenProxyUrl(repository);
        const { passed, report } = await runScenario(repository, url, version, scenario);
        assert.ok(passed, report);
        assert.match(report, /Passed: [1-9]/, `the scenario checked nothing:\n${report}`);
      });
    }
  });
}
