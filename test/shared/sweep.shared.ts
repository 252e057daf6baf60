import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { openInventoryConsole, SHARED } from './inventory-console.js';

test('a check sweep of public resources gives each workflow a verdict and a cause, and sends no write', async () => {
  const site = await openInventoryConsole();
  onTestFinished(() => site.close());
  const flags = ['--catalog', join(SHARED, 'public-catalog'), '--base-url', site.url, '--json', '--timeout', '30000'];
  const run = await runCli(['sweep', '{api-definition/*,health-check/create,crl/create}', '-j', '2', ...flags]);
  expect(run.json().workflows.map(({ ref, verdict, cause }) => `${ref} ${verdict} ${cause.code}`)).toEqual([
    'api-definition/create checked write_held',
    'api-definition/delete checked write_held',
    'api-definition/read pass completed',
    'api-definition/update checked write_held',
    'crl/create not-tried no_example',
    'health-check/create checked write_held',
  ]);
  expect([run.code, site.writes]).toEqual([0, []]);
});
