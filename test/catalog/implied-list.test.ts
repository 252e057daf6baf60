import { expect, test } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { planWorkflow } from '../../src/catalog/plan.js';
import { restoreSnapshot, takeSnapshot } from '../../src/catalog/snapshot.js';
import { tempFolder } from '../support/cli.js';
import { workflowYaml } from '../support/workflows.js';

const opens = (operation, url, extra = {}) =>
  workflowYaml([{ id: 'go', action: 'navigate', url, wait_for: "text('Pools')" }], {
    id: `pool-${operation}`,
    resource: 'pool',
    operation,
    params: { space: { example: 'demo' }, name: {} },
    ...extra,
  });
const catalogOf = (files) =>
  Catalog.open(
    tempFolder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`workflows/pool/${name}.yaml`, text]))),
  );
const USUAL = {
  create: opens('create', '/new'),
  read: opens('read', '/{space}/pools'),
  delete: opens('delete', '/{space}/pools'),
  update: opens('update', '/{space}/pools/{name}'),
  broken: '\t[',
};

test('RESOURCE/list opens the address that most of the resource begins at, also for an agent and on a worker', async () => {
  const catalog = await catalogOf(USUAL);
  const list = await catalog.get('pool/list');
  for (const workflow of [list, await catalog.confined().get('pool/list'), restoreSnapshot(takeSnapshot(list))]) {
    expect(Object.keys(workflow.params)).toEqual(['space']);
    const { steps } = await planWorkflow(workflow, { baseUrl: 'http://console.test', params: { space: 'a' } });
    expect(steps.map(({ preview }) => preview)).toMatchObject([
      { url: 'http://console.test/a/pools', waitFor: { source: "text('Pools')" } },
      { action: 'extract', whole: 'rows', as: 'rows' },
    ]);
  }
});

test('it is listed for a query that asks for a list, and is no file of the catalog', async () => {
  const catalog = await catalogOf(USUAL);
  expect((await catalog.listWithImplied('list pools')).map(({ ref }) => ref)).toEqual(['pool/list']);
  expect(await catalog.listWithImplied()).toHaveLength(5);
});

test('a file of that name wins', async () => {
  const catalog = await catalogOf({ ...USUAL, list: opens('read', '/own', { id: 'own' }) });
  expect((await catalog.get('pool/list')).id).toBe('own');
  expect(await catalog.listWithImplied('pool list')).toHaveLength(1);
});

test.each([
  ['two addresses are as usual', { read: opens('read', '/a'), delete: opens('delete', '/b') }],
  ["the only address is one object's", { read: opens('read', '/pools/{name}') }],
  ['the folder mixes resources', { a: opens('create', '/a'), b: opens('create', '/a', { resource: 'zone' }) }],
])('there is none where %s', async (_, files) => {
  await expect((await catalogOf(files)).get('pool/list')).rejects.toThrow(/do not begin at one list's address/);
});
