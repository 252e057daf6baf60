import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withChildren } from '../../src/catalog/lookup.js';
import { planWorkflow } from '../../src/catalog/plan.js';
import { restoreSnapshot, takeSnapshot } from '../../src/catalog/snapshot.js';
import { Catalog } from '../../src/index.js';
import { spareExisting } from '../../src/suite/spare-existing.js';
import { ROOT } from '../support/cli.js';

const catalog = await Catalog.open(join(ROOT, 'catalog'));
const baseUrl = 'https://console.example';
const OTHER_LIST = { id: 'other', action: 'navigate', url: '/other' };

async function plan(ref, options = {}, change = (_workflow) => {}) {
  const workflow = structuredClone(await catalog.get(ref));
  change(workflow);
  return planWorkflow(workflow, { catalog, baseUrl, params: { name: 'app' }, unknownParams: 'ignore', ...options });
}

const actionsOf = (planned) => withChildren(planned).map(({ lookup }) => lookup?.action);

describe('planning a lookup', () => {
  it.each([
    ['health-check/create', {}],
    ['health-check/create', { ifExists: 'fail', ifMissing: 'skip' }],
    ['health-check/delete', { ifExists: 'skip' }],
    ['health-check/update', { ifExists: 'skip', ifMissing: 'skip', params: { name: 'app', interval: 5 } }],
  ])('looks nothing up for %s with %j', async (ref, options) => {
    expect(actionsOf(await plan(ref, options))).toEqual([undefined]);
  });

  it("ranks a step's key over the run's option", async () => {
    const stack = await plan('demos/full-stack', { ifExists: 'skip' }, ({ steps }) => {
      steps[1].if_exists = 'fail';
    });
    expect(actionsOf(stack)).toEqual([undefined, 'skip', undefined, 'skip', 'skip']);
  });

  it.each([
    ['no postcondition names its object', 'skip', (each) => each.postconditions.pop()],
    ['open a list of its own', 'skip', (each) => each.steps.shift()],
    ['several objects', 'skip', (each) => each.postconditions.push('resource_name_in_list: other')],
    ['several pages', 'skip', (each) => Object.assign(each, { operation: 'demo' }).steps.splice(2, 0, OTHER_LIST)],
    ['It needs gadget/delete', 'recreate', (each) => Object.assign(each, { resource: 'gadget' })],
    ['several resources', 'recreate', (each) => Object.assign(each, { resource: ['a', 'b'] })],
    ['ifExists must be one of', 'Skip', () => {}],
  ])('refuses with "%s"', async (words, ifExists, change) => {
    await expect(plan('health-check/create', { ifExists }, change)).rejects.toThrow(words);
  });

  it("gives a worker the delete, aimed at the create's object", async () => {
    const options = { ifExists: 'recreate', baseUrl, params: { namespace: 'team' } };
    const stack = restoreSnapshot(takeSnapshot(await catalog.get('demos/full-stack'), options));
    const { child } = (await planWorkflow(stack, options)).steps[1].child.lookup.recreate.remove;
    expect(child.workflow.id).toBe('origin-pool-delete');
    expect(child.steps[0].preview.url).toContain('/team/');
    expect(child.postconditions.at(-1).subject({}).value).toBe('shop-pool');
  });
});

describe('a teardown after if_exists', () => {
  const ran = (planned, found) => {
    const lists = withChildren(planned).flatMap(({ lookup }) => lookup?.list.id ?? []);
    const lookups = found.map((each, index) => ({ stepId: lists[index], found: each }));
    return { plan: planned, result: { status: 'pass', writes: [], outputs: {}, lookups } };
  };

  it.each([
    ['what was there', [true], { name: 'app' }, false],
    ['what the case made', [false], { name: 'app' }, true],
    ['what an earlier run of the case made', [false, true], { name: 'app' }, true],
    ['another name', [true], { name: 'other' }, true],
    ['another namespace', [true], { name: 'app', namespace: 'other' }, true],
  ])('of %s', async (_, found, params, runs) => {
    const create = await plan('health-check/create', { ifExists: 'skip' });
    const teardown = await plan('health-check/delete', { params });
    const attempted = found.map((each) => ran(create, [each]));
    expect(spareExisting(teardown, attempted).plan).toBe(runs ? teardown : undefined);
  });

  it('removes only the part of a stack that the case looked for and did not find', async () => {
    const stack = ran(await plan('demos/full-stack', { ifExists: 'skip' }), [true, false]);
    const left = spareExisting(await plan('demos/full-stack-teardown'), [stack]).plan;
    expect(left.steps.filter(({ skipped }) => !skipped).map(({ id }) => id)).toEqual(['origin-pool']);
    expect(left.postconditions.map(({ subject }) => subject({}).value)).toEqual(['shop-pool']);
  });
});
