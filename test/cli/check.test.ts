import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ROOT, runCli, tempFolder } from '../support/cli.js';
import { startConsole } from '../support/console.js';

test('a suite logs in, holds its write, skips its teardown and says so in every report', async () => {
  const site = await startConsole({ login: true });
  site.seed('app-firewall', 'kept');
  const { password, code } = site.credentials;
  const suite = {
    schema: 'urn:catwalk:suite:v1',
    setup: [{ workflow: 'session/login' }],
    cases: [
      {
        name: 'firewall',
        runs: [{ workflow: 'app-firewall/create', params: { name: 'new' } }],
        teardown: [{ workflow: 'app-firewall/delete', params: { name: 'kept' } }],
      },
    ],
  };
  const cwd = tempFolder({ 'suite.yaml': stringify(suite) });
  const flags = ['--catalog', join(ROOT, 'catalog'), '--base-url', site.url, '--timeout', '30000', '--check', '--json'];
  const given = ['-p', `password=${password}`, '-p', `code=${code}`, '--junit', 'r.xml', '--report', 'r.html'];
  const run = await runCli(['suite', 'suite.yaml', ...flags, ...given], { cwd });

  expect(run.code, run.stderr).toBe(0);
  expect(run.json()).toMatchObject({
    status: 'checked',
    cases: [{ status: 'checked', teardown: [{ status: 'skipped' }] }],
  });
  expect([site.find('app-firewall', 'new'), site.find('app-firewall', 'kept')]).toEqual([undefined, expect.anything()]);
  expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toMatch(/failures="0".*Held at step save: POST/s);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toContain('Held writes');
});
