import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { startConsole } from '../support/console.js';
import { runPlaywright } from '../support/playwright.js';
import { preflight, runSpec, verdict } from '../templates/browser-test/script.js';

test('a Playwright test made from a public workflow creates the same object as that workflow', {
  timeout: 240_000,
}, async () => {
  const site = await startConsole();
  const prepare = () => {
    site.reset();
    site.seedDecoys('origin-pool', 'pool');
    site.seed('origin-pool', 'pool');
  };
  const params = { namespace: 'demo', name: 'shop', domains: ['shop.example.com'], origin_pool: 'pool' };
  const set = { Description: 'by label', 'Bot Defense': 'Enable', 'Add Location': true };
  const create = {
    server: 'browser',
    tool: 'run_workflow',
    input: { workflow: 'http-load-balancer/create', params, set },
  };
  const flags = ['--catalog', join(ROOT, '../shared/public-catalog'), '--base-url', site.url];
  prepare();
  const { code, stdout, cwd } = await runSpec(
    [preflight({ description: 'It is listed', expected: 'shop' }), create, verdict],
    flags,
  );
  expect(code, stdout).toBe(0);
  const made = site.find('http-load-balancer', 'shop');
  expect(made).toMatchObject({ description: 'by label', bot_defense: 'Enable', add_location: true });

  prepare();
  const replay = await runPlaywright(cwd);
  expect(replay.code, replay.output).toBe(0);
  expect(site.find('http-load-balancer', 'shop')).toEqual({ ...made, modified: expect.any(String) });
});
