import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { repairWorkflow, writeRepair } from '../../src/authoring/repair/repair.js';
import { Catalog } from '../../src/catalog/catalog.js';
import { CdpBrowserTool } from '../../src/runner/public.js';
import { tempFolder } from '../support/cli.js';
import { button, click, field, fill, HEAD, servePages, workflowOf } from '../support/pages.js';

let browser: CdpBrowserTool;
beforeAll(async () => {
  browser = await CdpBrowserTool.launch();
});
afterAll(() => browser?.close());

async function repair(pages, steps, { ref = 'thing/create', files = {}, ...rest } = {}) {
  const site = await servePages(pages);
  const workflow = workflowOf(steps, { params: { name: { default: 'shop' } }, ...rest });
  const folder = tempFolder({ 'workflows/thing/create.yaml': stringify(workflow), ...files });
  const catalog = await Catalog.open(folder);
  const options = { timeoutMs: 20_000, cwd: folder };
  const result = await repairWorkflow(browser, await catalog.get(ref), { catalog, baseUrl: site.url }, options);
  expect(site.done).toEqual([]);
  const told = result.changes.map(({ stepId, key, to }) => `${stepId} ${key} ${to}`);
  return { ...result, told, folder, sent: result.run.held.map(({ body }) => body) };
}

const SAVE = `<button onclick="did([...document.querySelectorAll('input')].map((input) => input.value))">Save</button>`;
const section = (title, label) => `<section><h2>${title}</h2><label>${label} <input></label></section>`;
const ROWS = (buttons) =>
  `<table><tr><th>Name<th>Actions${['shop-2', 'shop'].map((name) => `<tr><td>${name}<td>${buttons(name)}`).join('')}</table>`;

test('a target, a wait_for and a context are mended, and the write from a fresh start has the values in place', async () => {
  const page = `<a href="#" onclick="$('div').hidden = false">Create thing</a>
    <div hidden><h1>Thing settings</h1>${section('Probe', 'Port')}${section('Origin Server Options', 'Port')}${SAVE}</div>`;
  const { status, told, sent, run } = await repair(page, [
    click(button('Add Thing'), { wait_for: "text('Thing Preferences')" }),
    fill(field('Port'), '443', { context: 'Origin Servers section' }),
    click(button('Save')),
    click(button('Gone')),
  ]);
  expect(run.error?.message).toBeUndefined();
  expect(told).toEqual([
    "s1 selector link:text('Create thing')",
    "s1 wait_for text('Thing settings')",
    's2 context Origin Server Options section',
  ]);
  expect([status, sent, run.notTried]).toEqual(['repaired', [',443'], ['s4']]);
});

test("a row's button keeps its row and its placeholders, in the child's file", async () => {
  const page = ROWS((name) => `<button onclick="did('${name}')">Remove ${name}</button>`);
  const steps = [{ id: 'child', action: 'run-workflow', workflow: 'thing/create' }];
  const { told, sent, files, folder } = await repair(
    page,
    [click("row:has-text('{name}') >> button:text('Delete {name}')")],
    {
      ref: 'all/run',
      files: { 'workflows/all/run.yaml': stringify({ ...HEAD, id: 'all', steps }) },
    },
  );
  expect([told, sent]).toEqual([
    ["child/s1 selector row:has-text('{name}') >> button:text('Remove {name}')"],
    ['shop'],
  ]);
  const child = join(folder, 'workflows/thing/create.yaml');
  const before = readFileSync(child, 'utf8');
  writeFileSync(child, `# edited meanwhile\n${before}`);
  expect(() => writeRepair(files)).toThrow('has changed during the repair');
  writeFileSync(child, before);
  writeRepair(files);
  expect(readFileSync(child, 'utf8')).toBe(before.replace('Delete {name}', 'Remove {name}'));
});

test.each([
  [
    "another section's twin",
    `${section('Probe', 'Port')}${section('Origin', 'Host')}`,
    [fill(field('Port'), '1', { context: 'Origin section' })],
    'may be a twin',
  ],
  [
    "a later step's field",
    section('Origin', 'Name'),
    [fill(field('Thing Name'), '1'), fill(field('Name'), '2')],
    'step "s2" uses it',
  ],
  [
    "another row's button",
    ROWS((name) => (name === 'shop' ? '<button>Clone</button>' : '<button>Delete</button>')),
    [click("row:has-text('{name}') >> button:text('Delete')")],
    'button "Clone"',
  ],
  [
    'a wait for what was there before',
    '<h1>Things</h1><button>Open</button>',
    [click(button('Open'), { wait_for: "text('Thing list')" })],
    'there before',
  ],
])('%s is listed and not taken', async (_name, page, steps, objection) => {
  const { status, changes, left } = await repair(page + SAVE, [...steps, click(button('Save'))]);
  expect([status, changes, left.stepId]).toEqual(['left', [], 's1']);
  expect(left.candidates.join('\n')).toContain(objection);
});

test('a change does not count if the workflow then stops before its write', async () => {
  const { status, told, files, run } = await repair('<button>Apply</button>', [
    click(button('Save')),
    click(button('Publish')),
  ]);
  expect([status, told, files, run.status]).toEqual(['left', ["s1 selector button:text('Apply')"], [], 'fail']);
});

test('a target that the page has yet to fetch is waited for, and its look-alike is left alone', async () => {
  const page = `<button>Submit</button><script>fetch('/slow?wait=1500').then(() => document.body.insertAdjacentHTML('beforeend', '<button onclick="did(1)">Save</button>'))</script>`;
  const { status, sent } = await repair(page, [click(button('Save'))]);
  expect([status, sent]).toEqual(['fits', ['1']]);
});

test.each([
  ['data_privacy_rules', 'repaired'],
  ['data_privacy_checks', 'left'],
])('an Add button with another noun whose form posts to %s is %s', async (collection, expected) => {
  const page = `<button onclick="fetch('/api/${collection}', { method: 'POST' })">Add Data Privacy Check</button>`;
  const { status, told } = await repair(page, [click(button('Add Data Privacy Rule'))], {
    resource: 'data-privacy-rule',
  });
  expect([status, told]).toEqual([expected, ["s1 selector button:text('Add Data Privacy Check')"]]);
});

test("a field's wrapper may vouch for it, but not one that holds other fields too", async () => {
  const page = `<div data-testid="port"><div data-testid="port"><label>Listener <input></label></div>
    <label>Weight <input></label></div>${SAVE}`;
  const { told, sent } = await repair(page, [fill(field('Port'), '443'), click(button('Save'))]);
  expect([told, sent]).toEqual([["s1 selector textbox[name='Listener']"], ['443,']]);
});
