import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runCli, tempFolder } from '../support/cli.js';
import { FILL, formWorkflow, OPEN } from '../support/small-site.js';

function dryRun(files, args, env = {}) {
  return runCli(['run', '--dry-run', ...args], { cwd: tempFolder(files), env: { CHROME_PATH: '/none', ...env } });
}

test('says where each value came from: a flag beats a file, a variable, the config and a default', async () => {
  const params = Object.fromEntries([...'abcde'].map((name) => [name, { default: 'default' }]));
  const files = {
    'w.yaml': formWorkflow([OPEN, { ...FILL, value: '{a} {b} {c} {d} {e}' }], { params }),
    'p.env': 'A=file\nB=file',
    'catwalk.config.js': `export default { run: { baseUrl: 'config.test', json: true,
      params: { a: 'config', b: 'config', c: 'config', d: 'config', of_another_workflow: 1 } } }`,
  };
  const env = { F5XC_A: 'variable', F5XC_B: 'variable', F5XC_C: 'variable', XCSH_API_URL: 'variable.test/api' };
  const plan = (await dryRun(files, ['w.yaml', '-p', 'a=flag', '--params-file', 'p.env'], env)).json();
  expect(plan.params.map(({ source }) => source)).toEqual(['--param', 'p.env', 'F5XC_C', 'config', 'default']);
  expect(plan.steps).toMatchObject([{ url: 'https://variable.test/' }, { value: 'flag file variable config default' }]);
});

test("a .env file's console beats the environment's", async () => {
  const files = { 'w.yaml': formWorkflow(), '.env': 'F5XC_API_URL=staging.test/api' };
  const { json } = await dryRun(files, ['w.yaml', '--json', '--params-file', '.env'], { F5XC_API_URL: 'live.test' });
  expect(json().baseUrl).toBe('https://staging.test');
});

test('prints resolved, skipped and late steps, and no secret', async () => {
  const steps = [
    { ...OPEN, url: '/?key={password}' },
    { id: 'read', action: 'extract', selector: 'p', as: 'seen' },
    { ...FILL, value: '{seen}', context: 'Basics section' },
    { ...FILL, id: 'extra', condition: 'params.name is set' },
  ];
  const files = { 'w.yaml': formWorkflow(steps, { params: { password: {}, name: { required: false } } }) };
  const { code, stdout } = await dryRun(files, ['w.yaml', '-p', 'password=hunter 2&']);
  for (const line of ['password = ***', 'url: /?key=***', 'value: {seen}', 'Basics section', 'extra: fill (skipped)']) {
    expect(stdout).toContain(line);
  }
  expect(stdout).not.toContain('hunter');
  expect(code).toBe(0);
});

test('takes the catalog from the flag, the variable, the config, ./catalog and then the folder itself', async () => {
  const catalog = (folder) => ({ [`${folder}/workflows/form/create.yaml`]: formWorkflow([OPEN], { label: folder }) });
  const labelWith = async (files, args = [], env = {}) =>
    (await dryRun(files, ['form/create', '--json', ...args], env)).json().label;
  const local = { ...catalog('.'), ...catalog('catalog') };
  const config = { 'catwalk.config.js': "export default { run: { catalog: 'config' } }" };
  const all = { ...local, ...config, ...catalog('config'), ...catalog('variable'), ...catalog('flag') };
  expect(await labelWith(all, ['--catalog', 'flag'], { CATWALK_CATALOG: 'variable' })).toBe('flag');
  expect(await labelWith(all, [], { CATWALK_CATALOG: 'variable' })).toBe('variable');
  expect(await labelWith(all)).toBe('config');
  expect(await labelWith(local)).toBe('catalog');
  expect(await labelWith(catalog('.'))).toBe('.');
});

test("a file's children come from the catalog that holds it, not from ./catalog", async () => {
  const files = {
    'other/workflows/form/all.yaml': formWorkflow([{ id: 'child', action: 'run-workflow', workflow: 'form/one' }], {
      id: 'all',
    }),
    'other/workflows/form/one.yaml': formWorkflow([OPEN]),
    'catalog/workflows/form/one.yaml': formWorkflow([FILL]),
  };
  const { steps } = (await dryRun(files, ['other/workflows/form/all.yaml', '--json'])).json();
  expect(steps.map(({ stepId }) => stepId)).toEqual(['child', 'child/open']);
});

test('shows where an object is looked for, and what a child is to set', async () => {
  const step = { id: 'pool', action: 'run-workflow', workflow: 'origin-pool/create', with: { name: 'a' } };
  const files = { 'w.yaml': formWorkflow([{ ...step, if_exists: 'skip', set: { Port: 81 } }]) };
  const { steps } = (await dryRun(files, ['w.yaml', '--json', '--catalog', join(ROOT, 'catalog')])).json();
  expect(steps[0].set).toEqual({ Port: '81' });
  expect(steps.filter((each) => each.if_exists)).toMatchObject([{ stepId: 'pool/open-list', if_exists: 'skip' }]);
});

test("a suite's listing says what each run sets, and what it would recreate or skip", async () => {
  const suite = `schema: urn:catwalk:suite:v1
params: { name: a }
cases:
  - name: pool
    runs: [{ workflow: origin-pool/create, set: { Passphrase: hunter2 } }, { workflow: origin-pool/read }]
    teardown: [{ workflow: origin-pool/delete, if_missing: skip }]`;
  const flags = ['--dry-run', '--catalog', join(ROOT, 'catalog'), '--if-exists', 'recreate', '--set', 'Port=81'];
  const { stdout } = await runCli(['suite', 's.yaml', ...flags], { cwd: tempFolder({ 's.yaml': suite }) });
  expect(stdout.split('\n').slice(1, 4)).toEqual([
    '  origin-pool/create name="a" (set: Port, Passphrase) (if_exists: recreate)',
    '  origin-pool/read name="a"',
    '  teardown: origin-pool/delete name="a" (if_missing: skip)',
  ]);
});
