import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { tempFolder } from '../support/cli.js';
import { startConsole } from '../support/console.js';
import { eventually, LOGIN, poolNames, poolSuite, secretsOf, startSuite, statusesOf } from './commands.js';
import { CATALOG, SCHEMA } from './load.js';

vi.setConfig({ testTimeout: 180_000 });

function catalogWithLoginWorkflow() {
  const folder = tempFolder();
  cpSync(join(CATALOG, 'workflows'), join(folder, 'workflows'), { recursive: true });
  const profile = 'schema: urn:catwalk:site:v1\nerrors: "#input-error"\nlogin_workflow: session/login\n';
  writeFileSync(join(folder, 'site.yaml'), profile);
  return ['--catalog', folder];
}

test('setup runs again when the session has expired, once for the cases that notice', async () => {
  const site = await startConsole({ login: true, csrfPage: true });
  const held = site.holdWrites(({ name }) => name.startsWith('early'));
  const create = (name) => `{ workflow: origin-pool/create, params: { name: ${name} } }`;
  const cases = ['early-1', 'early-2', 'late-1', 'late-2'].map(
    (name) => `  - { name: ${name}, runs: [${create(name)}] }\n`,
  );
  const cwd = tempFolder({ 'suite.yaml': `${SCHEMA}${LOGIN}cases:\n${cases.join('')}` });
  const suite = startSuite(site, cwd, ['--jobs', '2'], secretsOf(site));
  await eventually(() => expect(site.writes).toHaveLength(2));
  site.expireSessions();
  held.release();
  const run = await suite.done;

  // The early cases had written when the session ended, so they are not run again.
  expect(statusesOf(run)).toEqual(['fail', 'fail', 'pass', 'pass']);
  expect(site.writes.map(({ name }) => name).sort()).toEqual(['early-1', 'early-2', 'late-1', 'late-2']);
  expect(site.loginCount()).toBe(2);
});

test("the profile's login_workflow is tried once for all cases, and its refusal stops the suite", async () => {
  const site = await startConsole({ login: true });
  const env = { ...secretsOf(site), CATWALK_PARAM_PASSWORD: 'not-the-password' };
  const run = await startSuite(site, poolSuite(poolNames(3)), ['--jobs', '2', ...catalogWithLoginWorkflow()], env).done;

  expect(run.code).toBe(3);
  expect(statusesOf(run)).toEqual(['fail', 'fail', 'skipped']);
  expect(run.json()).toMatchObject({ error: { code: 'login_required' }, setup: [{ failedAtStep: 'send-password' }] });
  expect(run.stdout + run.stderr).not.toContain('not-the-password');
});
