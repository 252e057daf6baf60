import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test, vi } from 'vitest';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { runCli, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';
import { eventually, LOGIN, poolNames, poolSuite, secretsOf, startSuite, statusesOf, TEARDOWN } from './commands.js';
import { CATALOG, SCHEMA, workflowFile } from './load.js';

vi.setConfig({ testTimeout: 120_000 });

test('setup logs in once, and the cases run side by side but are reported in file order', async () => {
  const site = await startConsole({ login: true });
  const first = site.holdWrites(({ name }) => name === 'pool-1');
  const suite = startSuite(site, poolSuite(poolNames(3), { before: LOGIN }), ['--jobs', '2'], secretsOf(site));
  await eventually(() => expect(site.names('origin-pool')).toEqual(['pool-2', 'pool-3']));
  first.release();
  const run = await suite.done;

  expect(run.code).toBe(0);
  expect(run.json()).toMatchObject({
    status: 'pass',
    cases: poolNames(3).map((name) => ({ name, status: 'pass', runs: [{ workflowId: 'origin-pool-create' }] })),
  });
  expect(appliedWrites(site)).toHaveLength(3);
  expect(site.loginCount()).toBe(1);
  expect(run.stdout + run.stderr).not.toContain(site.credentials.password);
});

test("one case's login does not reach the next", async () => {
  const site = await startConsole({ login: true });
  const cases = `cases:
  - { name: in, runs: [{ workflow: session/login }, { workflow: origin-pool/create, params: { name: a } }] }
  - { name: out, runs: [{ workflow: origin-pool/create, params: { name: b } }] }`;
  const run = await startSuite(site, tempFolder({ 'suite.yaml': SCHEMA + cases }), [], secretsOf(site)).done;
  expect(run.json().cases).toMatchObject([{ status: 'pass' }, { status: 'fail', error: { code: 'login_required' } }]);
  expect([run.code, site.names('origin-pool')]).toEqual([3, ['a']]);
});

test('the example suite leaves nothing behind', async () => {
  const site = await startConsole();
  const run = await runCli(['suite', join(CATALOG, 'suites/nightly.yaml'), '--base-url', site.url, '-j', '2']);
  expect(run.stdout).toContain('Passed: Nightly replay: 5 passed');
  expect([run.code, appliedWrites(site).length, site.objects()]).toEqual([0, 10, []]);
});

test('a duplicate stays in place, is not retried, is in every report, and is all that --last-failed runs', async () => {
  const site = await startConsole();
  site.seed('origin-pool', 'pool-1');
  const cwd = poolSuite(poolNames(2), { after: TEARDOWN });
  const flags = ['--retries', '2', '--junit', 'out/junit.xml', '--report', 'out/report.html'];
  const run = await startSuite(site, cwd, flags, { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: CATALOG }).done;

  expect([run.code, statusesOf(run), site.names('origin-pool')]).toEqual([1, ['fail', 'pass'], ['pool-1']]);
  expect(site.writes.filter(({ name }) => name === 'pool-1')).toHaveLength(1);
  expect(run.json().cases[0].teardown).toMatchObject([{ status: 'skipped' }]);
  expect(run.stderr).toContain('Teardown origin-pool-delete was skipped');

  const workflow = 'workflows/origin-pool/create.yaml';
  const line = readFileSync(join(CATALOG, workflow), 'utf8').split('\n').indexOf('  - id: save') + 1;
  expect(run.stderr).toContain(`\n::error file=${workflow},line=${line},`);
  const xml = readFileSync(join(cwd, 'out/junit.xml'), 'utf8');
  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuite } = new XMLParser({ ignoreAttributes: false }).parse(xml).testsuites;
  expect(testsuite).toMatchObject({ '@_tests': '2', '@_failures': '1' });
  expect(testsuite.testcase[0].failure['#text']).toContain('at step save');
  expect(existsSync(join(cwd, /\[\[ATTACHMENT\|(.*)\]\]/.exec(xml)[1]))).toBe(true);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('data:image/png');

  site.reset();
  const again = await startSuite(site, cwd, ['--last-failed']).done;
  expect(again.json().cases).toMatchObject([{ name: 'pool-1', status: 'pass' }]);
  expect((await startSuite(site, cwd, ['--last-failed']).done).code).toBe(2);
});

test('teardown follows a failure, and --bail starts nothing more', async () => {
  const site = await startConsole();
  const step = { id: 'look', action: 'assert', selector: "text('Absent')", wait_timeout_ms: 50 };
  const cases = `cases:
  - name: "{name}"
    each: [{ name: a }, { name: b }]
    runs: [{ workflow: origin-pool/create }, { workflow: fails.json }]\n${TEARDOWN}`;
  const cwd = tempFolder({ 'suite.yaml': SCHEMA + cases, 'fails.json': workflowFile('fails', [step]) });
  const run = await startSuite(site, cwd, ['--bail', '--retries', '1']).done;
  expect([run.code, statusesOf(run)]).toEqual([1, ['fail', 'skipped']]);
  expect(appliedWrites(site)).toEqual(['POST origin-pool a', 'DELETE origin-pool a']);
});

test('Ctrl-C tears down the running case, starts no other, and still writes the reports', async () => {
  const site = await startConsole();
  const pause = workflowFile('pause', [{ id: 'pause', action: 'wait', duration_ms: 600_000 }]);
  const cases = `cases:
  - name: "{name}"
    each: [{ name: a }, { name: b }]
    runs: [{ workflow: origin-pool/create }, { workflow: pause.json }]\n${TEARDOWN}`;
  const cwd = tempFolder({ 'suite.yaml': SCHEMA + cases, 'pause.json': pause });
  const suite = startSuite(site, cwd, ['--junit', 'junit.xml']);
  await eventually(() => expect(site.names('origin-pool')).toEqual(['a']));
  suite.child.kill('SIGINT');
  const run = await suite.done;
  expect([run.code, statusesOf(run)]).toEqual([130, ['fail', 'skipped']]);
  expect(appliedWrites(site)).toEqual(['POST origin-pool a', 'DELETE origin-pool a']);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('<skipped');
});

test.each([
  { what: 'a duplicate', status: 409, applied: [] },
  { what: 'a new object', status: 200, applied: ['POST origin-pool pool-1', 'DELETE origin-pool pool-1'] },
])('Ctrl-C while $what is being saved waits for the answer, and tears down by it', async ({ status, applied }) => {
  const site = await startConsole();
  if (status === 409) site.seed('origin-pool', 'pool-1');
  const hold = site.holdWrites();
  const suite = startSuite(site, poolSuite(poolNames(1), { after: TEARDOWN }));
  await hold.arrived;
  suite.child.kill('SIGINT');
  await eventually(() => expect(suite.output.stderr).toContain('Stopping'));
  site.settings.latencyMs = 500;
  hold.release();
  const run = await suite.done;
  expect(run.json().cases[0].runs[0].writes).toMatchObject([{ method: 'POST', status }]);
  expect([run.code, appliedWrites(site)]).toEqual([130, applied]);
});

test('a browser that dies costs only the case that was running, whose teardown gets a new one', async () => {
  const site = await startConsole({ login: true });
  const launcher = `#!/bin/sh\necho $$ > "$(dirname "$0")/pid"\nexec "${findChrome()}" "$@"\n`;
  const cases = `cases:
  - name: running
    params: { name: a }
    runs: [{ workflow: origin-pool/create }, { workflow: health-check/create }]
${TEARDOWN}  - { name: next, runs: [{ workflow: origin-pool/create, params: { name: b } }] }`;
  const cwd = tempFolder({ 'suite.yaml': SCHEMA + LOGIN + cases, chrome: launcher });
  chmodSync(join(cwd, 'chrome'), 0o755);
  const hold = site.holdWrites(({ kind }) => kind === 'health-check');
  const suite = startSuite(site, cwd, ['--chrome', join(cwd, 'chrome'), '--retries', '1'], secretsOf(site));
  await hold.arrived;
  process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')), 'SIGKILL');
  const run = await suite.done;
  expect([run.code, statusesOf(run)]).toEqual([3, ['fail', 'pass']]);
  expect(appliedWrites(site)).toEqual(['POST origin-pool a', 'DELETE origin-pool a', 'POST origin-pool b']);
  expect(site.loginCount()).toBe(1);
});

test('when the setup fails, no case starts', async () => {
  const site = await startConsole({ login: true });
  const env = { ...secretsOf(site), CATWALK_PARAM_PASSWORD: 'not-the-password' };
  const cwd = poolSuite(poolNames(2), { before: LOGIN });
  const run = await startSuite(site, cwd, ['--junit', 'junit.xml', '--timeout', '3000'], env).done;
  expect(run.code).not.toBe(0);
  expect(run.json()).toMatchObject({ status: 'fail', error: { message: expect.stringContaining('The setup failed') } });
  expect([statusesOf(run), site.writes]).toEqual([['skipped', 'skipped'], []]);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('failures="1"');
});

test.each([
  ['a bad last row', 'name,port\na,1\nb,x\n', ['--grep', 'a'], 'rows.csv:3'],
  ['an empty selection', 'name\na\n', ['--tag', 'smoke'], 'No case matches'],
  ['a shard that does not exist', 'name\na\n', ['--shard', '3/2'], 'Expected I/N'],
  ['a broken pattern', 'name\na\n', ['--grep', '('], 'regular expression'],
  ['a report over the rows', 'name\na\n', ['--junit', 'rows.csv'], 'already uses'],
])('%s is refused before any case starts', async (_what, rows, flags, message) => {
  const site = await startConsole();
  const run = await startSuite(site, poolSuite([], { files: { 'rows.csv': rows } }), flags).done;
  expect([run.code, run.json().status, site.writes]).toEqual([2, 'error', []]);
  expect(run.json().error.message).toContain(message);
});

test('--dry-run lists the selection, and needs no browser', async () => {
  const flags = ['--dry-run', '--shard', '2/2', '--grep', '[2-5]', '--chrome', 'absent'];
  const run = await startSuite({ url: 'http://127.0.0.1:1' }, poolSuite(poolNames(6)), flags).done;
  expect(run.json().cases.map(({ name }) => name)).toEqual(['pool-3', 'pool-5']);
});
