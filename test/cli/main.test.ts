import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runCli, startCli, tempFolder } from '../support/cli.js';
import { FILL, formWorkflow } from '../support/small-site.js';

test('prints its help and its version', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(await runCli(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await runCli(['run', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('--dry-run') });
});

test.each([
  [['rnu'], /unknown command 'rnu'.*run/s],
  [['run'], /missing required argument/],
  [['run', 'a', '--headless'], /unknown option '--headless'.*catwalk run --help/s],
  [['run', 'a', '--timeout', '5s'], /Expected a whole number/],
  [['run', 'a', '--log-level', 'loud'], /Allowed choices/],
])('%j is bad input, and JSON under --json', async (args, message) => {
  const { code, json } = await runCli([...args, '--json']);
  expect(json()).toEqual({ status: 'error', error: { code: 'usage', message: expect.stringMatching(message) } });
  expect(code).toBe(2);
});

test('an error goes to standard error, with no stack trace', async () => {
  const { code, stdout, stderr } = await runCli(['run', 'missing.yaml']);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/^error: missing.yaml: There is no such file.\n$/);
});

test('what a config prints stays out of the JSON, and flags may stand before the command', async () => {
  const config = "console.log('hello'); setInterval(() => {}, 1000); export default {};";
  const cwd = tempFolder({ 'catwalk.config.js': config, 'w.yaml': formWorkflow() });
  const { json, stderr } = await runCli(['--json', '--dry-run', 'run', 'w.yaml'], { cwd });
  expect(json().status).toBe('dry-run');
  expect(stderr).toContain('hello');
});

const longWorkflow = () => formWorkflow(Array.from({ length: 3000 }, (_, index) => ({ ...FILL, id: `fill-${index}` })));

test('a large answer arrives whole', async () => {
  const cwd = tempFolder({ 'w.yaml': longWorkflow() });
  expect((await runCli(['run', 'w.yaml', '--dry-run', '--json'], { cwd })).json().steps).toHaveLength(3000);
});

test('a reader that goes away is no error', async () => {
  const { child, done } = startCli(['run', 'w.yaml', '--dry-run'], { cwd: tempFolder({ 'w.yaml': longWorkflow() }) });
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

test('a signal that the command has not taken over ends it at once, with JSON', async () => {
  const config = "console.log('loading'); await new Promise((done) => setTimeout(done, 60000)); export default {};";
  const { child, output, done } = startCli(['run', 'a', '--json'], {
    cwd: tempFolder({ 'catwalk.config.js': config }),
  });
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain('loading');
  child.kill('SIGTERM');
  const { code, json } = await done;
  expect([code, json().error.code]).toEqual([143, 'aborted']);
});

test.each([
  [['--catalog', 'test', 'list']],
  [['--catalog=test', 'list']],
  [['--no-json', '--catalog', 'test', 'list']],
])("a flag's value is not taken for the command in %j", async (args) => {
  const cwd = tempFolder({ 'test/workflows/form/create.yaml': formWorkflow() });
  expect(await runCli(args, { cwd })).toMatchObject({ code: 0, stdout: 'form/create  Save a name\n' });
});
