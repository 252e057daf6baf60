import { expect, test } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { startConsole } from '../support/console.js';

const OPEN = { id: 'open', action: 'navigate', url: '/{namespace}/things' };
const TYPE = { id: 'type', action: 'fill', selector: 'textbox', value: '{name}' };
const AIM = { id: 'aim', action: 'click', selector: "row:has-text('{name}')" };
const FIRST_ROW = { id: 'aim', action: 'click', selector: 'row' };

function workflow(ref, steps, params = {}) {
  const [resource, operation] = ref.split('/');
  const head = {
    schema: 'urn:xcsh:console:workflow:v1',
    id: `${resource}-${operation}`,
    label: ref,
    resource,
    operation,
  };
  const common = { namespace: { default: 'demo' }, name: { example: 'example' } };
  return {
    [`workflows/${ref}.yaml`]: JSON.stringify({ ...head, params: { ...common, ...params }, steps: [OPEN, ...steps] }),
  };
}

const FILES = {
  ...workflow('whole/create', [TYPE, { ...TYPE, id: 'key', value: '{password}' }], {
    password: { example: 'from-example' },
    pool: { required: false, example: 'absent' },
  }),
  ...workflow('whole/read', [AIM]),
  ...workflow('whole/update', [FIRST_ROW]),
  ...workflow('whole/delete', [AIM]),
  ...workflow('whole/clone', [AIM]),
  ...workflow('lasting/create', [TYPE]),
  ...workflow('nameless/create', [AIM]),
  ...workflow('nameless/delete', [AIM]),
  ...workflow('blind/create', [TYPE]),
  ...workflow('blind/delete', [FIRST_ROW]),
  ...workflow('bare/create', [{ ...TYPE, value: '{name}{password}' }], { password: {} }),
  ...workflow('bare/delete', [AIM]),
  'workflows/broken/create.yaml': 'steps: [',
};

async function sweep(args, env = {}) {
  const site = await startConsole();
  const run = await runCli(['sweep', ...args, '--json', '--base-url', site.url], { cwd: tempFolder(FILES), env });
  expect(site.writes).toEqual([]);
  return run;
}

test('--write skips what it could not clean up or aim, and says why', async () => {
  const run = await sweep(['{lasting,nameless,blind,bare,broken}', '--write', '-p', 'namespace=x'], {
    F5XC_PASSWORD: 'login',
  });
  expect(run.json().workflows.map(({ ref, verdict, cause }) => `${ref} ${verdict} ${cause.code}`)).toEqual([
    'bare/create not-tried no_example',
    'bare/delete not-tried no_create',
    'blind/create not-tried no_delete',
    'blind/delete not-tried name_not_used',
    'broken/create fail invalid_workflow',
    'lasting/create not-tried no_delete',
    'nameless/create not-tried name_not_typed',
    'nameless/delete not-tried no_create',
  ]);
  expect(run.json().causes[1]).toMatchObject({ code: 'no_create', workflows: ['bare/delete', 'nameless/delete'] });
  expect(run.code).toBe(1);
});

test("--write gives one new name to a resource's workflows, and never the login's password", async () => {
  const run = await sweep(['whole', '--write', '--dry-run'], {
    F5XC_NAMESPACE: 'x',
    F5XC_NAME: 'mine',
    F5XC_PASSWORD: 'login',
  });
  const [{ runs, teardown }] = run.json().cases;
  const params = { namespace: 'x', name: runs[0].params.name };
  expect(params.name).toMatch(/^sweep-[0-9a-f]{10}$/);
  expect([...runs, ...teardown]).toEqual([
    { workflow: 'whole/create', params: { ...params, password: 'from-example' } },
    { workflow: 'whole/read', params },
    { workflow: 'whole/delete', params },
  ]);
});

test('a check makes up a secret that has no example', async () => {
  const run = await sweep(['bare/create', '--dry-run'], { F5XC_PASSWORD: 'login' });
  expect(run.json().cases[0].runs[0].params).toEqual({ name: 'example', password: 'Stand-in-secret-1' });
});

test.each([
  [['--write'], '--write needs a glob'],
  [['whole', '--write'], 'Give it with --param namespace='],
  [['whole', '--write', '-p', 'namespace=x', '-p', 'name=mine'], 'names its objects itself'],
  [['whole', '--write', '--check', '-p', 'namespace=x'], 'contradict'],
  [['whole', '-p', 'namespce=x'], 'Did you mean "namespace"'],
  [['whoel'], 'No workflow of the catalog matches "whoel"'],
])('%j is refused before anything runs', async (args, message) => {
  const run = await sweep(args);
  expect([run.code, run.json().error.message]).toEqual([2, expect.stringContaining(message)]);
});
