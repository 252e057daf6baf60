import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { catalogNode, catalogTools, runPipeline } from '../../src/index.js';
import { chain } from '../graph/graphs.js';
import { ROOT, runCli, tempFolder } from '../support/cli.js';
import { startConsole } from '../support/console.js';

vi.setConfig({ testTimeout: 180_000 });

const catalog = join(ROOT, 'catalog');
const CREATE = 'health-check/create';
const on = (site) => ['--catalog', catalog, '--base-url', site.url];
const descriptionOf = (site, name) => site.find('health-check', name)?.description;

test('run sets a field, lists the resource, and prints both as tables', async () => {
  const site = await startConsole();
  const created = await runCli(['run', CREATE, ...on(site), '-p', 'name=shop', '--set', 'Description=a={name}']);
  expect(created.stdout).toMatch(/Field +Old +New\n +Description +a=\{name\}/);
  expect(descriptionOf(site, 'shop')).toBe('a={name}');
  const listed = await runCli(['run', 'health-check/list', ...on(site)]);
  expect(listed.stdout).toMatch(/1 row\n +Name .*\n +shop /);
});

test('a dry run shows the fields, but no password', async () => {
  const flags = ['-p', 'name=a', '--set', 'Port=81', '--set', 'Password=hunter2', '--dry-run'];
  const { stdout } = await runCli(['run', CREATE, '--catalog', catalog, ...flags]);
  expect(stdout).toContain('fields: {"Port":"81","Password":"***"}');
});

test("a suite sets each row's fields over those of --set", async () => {
  const site = await startConsole();
  const cwd = tempFolder({
    'rows.csv': 'name,note\none,first\ntwo,\n',
    'suite.yaml': `schema: urn:catwalk:suite:v1
cases: [{ name: "{name}", each: rows.csv, runs: [{ workflow: ${CREATE}, set: { Description: "{note}" } }] }]`,
  });
  const { code, stdout } = await runCli(['suite', 'suite.yaml', ...on(site), '--set', 'Description=shared'], { cwd });
  expect(code, stdout).toBe(0);
  expect([descriptionOf(site, 'one'), descriptionOf(site, 'two')]).toEqual(['first', 'shared']);
});

test('a node, a stage and an agent set fields too', async () => {
  const site = await startConsole();
  const place = { catalog, baseUrl: site.url };
  const node = catalogNode({ workflow: CREATE, ...place, params: { name: 'node' }, set: { Description: '{{note}}' } });
  await chain({ node }).run(null, { cwd: tempFolder(), note: 'by node' });
  const stage = { workflow: CREATE, params: { name: 'stage' }, set: { Description: 'by stage' } };
  const config = { run: { screenshotDir: tempFolder() } };
  await runPipeline('set', (wf) => wf.stage('create', stage), { defaults: place, config });

  const tools = catalogTools({ ...place, env: {}, screenshotDir: tempFolder() });
  const run = async (input) => (await tools.find(({ name }) => name === 'run_workflow').handler(input)).content[0].text;
  try {
    const input = { workflow: CREATE, params: { name: 'agent' } };
    expect(await run({ ...input, set: { Password: 'hunter2' } })).toMatch(/is secret/);
    expect(await run({ ...input, set: { Description: 'by agent' } })).toContain('set: Description: "" to "by agent"');
    const [, json] = /^data: (.*)$/m.exec(await run({ workflow: 'health-check/list' }));
    expect(JSON.parse(json).rows).toHaveLength(3);
  } finally {
    await tools.close();
  }
  for (const name of ['node', 'stage', 'agent']) expect(descriptionOf(site, name)).toBe(`by ${name}`);
});
