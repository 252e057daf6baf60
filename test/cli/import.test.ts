import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, runCli, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';

const RECORDING = readFileSync(join(ROOT, 'test/cli/import/add-health-check.json'), 'utf8');

describe('catwalk import', () => {
  it('writes a valid workflow that replays with other values, and never replaces it', async () => {
    const site = await startConsole();
    const cwd = tempFolder({ 'flow.json': RECORDING });
    const command = [
      'import',
      'flow.json',
      'health-check/create',
      '-p',
      'namespace=demo',
      '-p',
      'type=TCP HealthCheck',
    ];
    const saved = await runCli(command, { cwd });
    expect(saved.code, saved.stdout + saved.stderr).toBe(0);
    expect((await runCli(['validate', '--json'], { cwd })).json()).toMatchObject({
      workflows: 1,
      errors: [],
      warnings: [],
    });

    const values = ['namespace=demo', 'type=TCP HealthCheck', 'name=blog', 'interval=45'].flatMap((it) => ['-p', it]);
    const run = await runCli(['run', 'health-check/create', '--base-url', site.url, ...values], { cwd });
    expect(run.code, run.stdout).toBe(0);
    expect(appliedWrites(site)).toEqual(['POST health-check blog']);
    expect(site.find('health-check', 'blog').interval).toBe(45);
    expect(JSON.stringify(site.find('health-check', 'blog'))).toContain('TCP');

    expect(await runCli(command, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('exists already'),
    });
  });

  it('exits with 1 when the file that it saved lacks a step', async () => {
    const { steps } = JSON.parse(RECORDING);
    const flow = { steps: [...steps, { type: 'waitForExpression', expression: 'true' }] };
    const cwd = tempFolder({ 'flow.json': JSON.stringify(flow) });
    const { code, stdout } = await runCli(['import', 'flow.json', 'check/add'], { cwd });

    const named = `Step ${flow.steps.length} (waitForExpression) was not carried over`;
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringContaining(named) });
    expect(readFileSync(join(cwd, 'workflows/check/add.yaml'), 'utf8')).toContain(`# ${named}`);
  });
});
