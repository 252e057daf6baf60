import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { servePages } from '../support/pages.js';

const FILE = 'workflows/pool/create.yaml';
const WORKFLOW = `schema: urn:xcsh:console:workflow:v1
id: pool-create
label: Create Pool
resource: pool
operation: create
params:
  name: { required: true, example: shop }
steps:
  - { id: open, action: navigate, url: / }
  # Kept as it is.
  - id: name
    action: fill
    selector: "textbox[name='Name']" # so is this
    value: "{name}"
    wait_timeout_ms: 1500
  - { id: save, action: click, selector: "button:text('Save')" }
`.replaceAll('\n', '\r\n');

test('a run names the command, which prints a diff and changes the file only with --write', async () => {
  const site = await servePages(
    `<label>Pool name <input></label><button onclick="did($('input').value)">Save</button>`,
  );
  const cwd = tempFolder({ [FILE]: WORKFLOW });
  const cli = (...args) => runCli([...args, '--base-url', site.url, '--timeout', '30000'], { cwd });
  const failed = await cli('run', 'pool/create', '-p', 'name=a');
  expect([failed.code, failed.stdout]).toEqual([1, expect.stringContaining('catwalk repair pool/create')]);

  const patient = WORKFLOW.replace('1500', '30000');
  writeFileSync(join(cwd, FILE), patient);
  const shown = await cli('repair', 'pool/create', '-p', 'name=a');
  expect(shown.stdout).toContain(`+    selector: "textbox[name='Pool name']" # so is this`);
  expect(shown.stdout).toContain('because the page has textbox "Pool name": it has gained "pool"');
  expect([shown.code, readFileSync(join(cwd, FILE), 'utf8')]).toEqual([0, patient]);

  const written = await cli('repair', '*/create', '--write', '--json');
  expect(written.json()).toMatchObject({
    status: 'repaired',
    written: [FILE],
    workflows: [{ held: [{ body: 'shop' }] }],
  });
  expect(readFileSync(join(cwd, FILE), 'utf8')).toBe(patient.replace("'Name'", "'Pool name'"));
  expect([written.code, site.done]).toEqual([0, []]);
}, 180_000);

test.each([
  [['pool/creat'], 'workflow_not_found'],
  [['pool/create'], 'invalid_params'],
  [['x*'], 'no_cases'],
])('repair %j is bad input', async (args, code) => {
  const run = await runCli(['repair', ...args, '--json', '--base-url', 'http://127.0.0.1:9'], {
    cwd: tempFolder({ [FILE]: WORKFLOW }),
  });
  expect([run.code, run.json().error.code]).toEqual([2, code]);
});
