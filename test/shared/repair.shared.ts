import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { openInventoryConsole, SHARED } from './inventory-console.js';

test('repair mends the public files whose label is wrong, and leaves one whose field is missing', async () => {
  const site = await openInventoryConsole();
  onTestFinished(() => site.close());
  const cwd = tempFolder();
  for (const resource of ['namespace', 'sensitive-data-policy', 'origin-pool']) {
    const file = `workflows/${resource}/create.yaml`;
    const text = readFileSync(join(SHARED, 'public-catalog', file), 'utf8');
    mkdirSync(join(cwd, 'workflows', resource), { recursive: true });
    writeFileSync(join(cwd, file), text);
  }
  const run = await runCli(['repair', '*/create', '--write', '--base-url', site.url, '--json', '--timeout', '30000'], {
    cwd,
  });
  const told = run.json().workflows.map(({ ref, status, changes }) => [ref, status, ...changes.map(({ to }) => to)]);
  expect(told.sort()).toEqual([
    ['namespace/create', 'repaired', "textbox[name='Name']", "textbox[name='Name']"],
    ['origin-pool/create', 'left'],
    ['sensitive-data-policy/create', 'repaired', "text('Add Sensitive Data Discovery')"],
  ]);
  expect(readFileSync(join(cwd, 'workflows/namespace/create.yaml'), 'utf8')).toContain(
    "selector: textbox[name='Name']",
  );
  expect([run.code, site.writes]).toEqual([1, []]);
});
