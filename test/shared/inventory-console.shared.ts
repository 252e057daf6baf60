import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { PracticeConsole } from '../../fixtures/console/server/main.js';
import { Catalog } from '../../src/index.js';
import { useCatalog } from '../support/catalog-runs.js';
import { inventoryResources, openInventoryConsole, SHARED } from './inventory-console.js';
import { SAMPLE_NAMES } from './inventory-fields.js';

const FOLDER = join(SHARED, 'public-catalog');
const PASSED_LIVE = readFileSync(join(SHARED, 'console-captures/live-sweep.tsv'), 'utf8')
  .split('\n')
  .map((line) => line.split('\t'))
  .filter(([, create]) => create === 'pass')
  .map(([kind]) => kind);

/** These steps choose in a field that is missing or is no dropdown. The runner that was used live ignores that. */
const FAULTY_STEPS = {
  'fast-acl': 'select-site_type_regional_edge',
  'log-receiver': 'select-log_receiver_choice',
  'network-connector': 'select-connector_choice',
  'site-mesh-group': 'select-bfd_choice',
};
const SOUND = PASSED_LIVE.filter((kind) => !(kind in FAULTY_STEPS));

/** What the creates that enter more than a name must have stored. */
const STORED = {
  'authorization-server': { jwks_uri: 'value' },
  'bgp-asn-set': { as_numbers: [{ as_numbers: 65000 }] },
  'container-registry': { server_fqdn: 'registry.example.com', password: { secret: 'made-up' } },
  'ip-prefix-set': { ipv4_prefix: [{ ipv4_prefix: '10.10.0.0/24' }], ipv6_prefix: [] },
};

const catalog = useCatalog(FOLDER);
let site: PracticeConsole;
let workflows: Catalog;
beforeAll(async () => {
  [site, workflows] = await Promise.all([openInventoryConsole(), Catalog.open(FOLDER)]);
});
afterAll(() => site?.close());

/** Runs with each parameter's example, and a made-up value for a required one that has none. */
async function run(ref, given = {}) {
  const workflow = typeof ref === 'string' ? await workflows.get(ref) : ref;
  const examples = Object.entries(workflow.params)
    .map(([name, param]) => [name, param.example ?? param.default ?? (param.required ? 'made-up' : undefined)])
    .filter(([, value]) => value !== undefined);
  const params = { ...Object.fromEntries(examples), ...given };
  const before = site.writes.length;
  const result = await catalog.run(site, workflow, params);
  const writes = site.writes
    .slice(before)
    .map(({ method, kind, name, status }) => `${method} ${kind} ${name} ${status}`);
  return { result, writes, name: params.name };
}

describe('the inventory console', () => {
  it('starts with the samples in every resource that has a page', () => {
    const resources = inventoryResources();
    const empty = resources.filter(({ kind }) => site.objects(kind).length < SAMPLE_NAMES.length);

    expect(resources).toHaveLength(100);
    expect(empty.map(({ kind }) => kind)).toEqual(['k8s-cluster', 'udp-loadbalancer']);
  });

  it('reads, saves and deletes a sample', async () => {
    const [name, other] = SAMPLE_NAMES;
    const sample = site.find('bgp-asn-set', name);

    expect(await run('bgp-asn-set/read', { name })).toMatchObject({ result: { status: 'pass' }, writes: [] });
    expect(await run('bgp-asn-set/update', { name })).toMatchObject({ result: { status: 'pass' } });
    expect(site.find('bgp-asn-set', name)).toEqual({ ...sample, revision: 2, modified: expect.any(String) });
    expect(await run('bgp-asn-set/delete', { name })).toMatchObject({
      result: { status: 'pass' },
      writes: [`DELETE bgp-asn-set ${name} 200`],
    });
    expect(site.find('bgp-asn-set', other)).toBeDefined();
  });
});

describe('the creates that passed on a live tenant', () => {
  it('are 22, of which 18 are sound', () => {
    expect([PASSED_LIVE.length, SOUND.length]).toEqual([22, 18]);
  });

  it.each(SOUND)('%s/create makes its object', async (kind) => {
    const { result, writes, name } = await run(`${kind}/create`);

    expect(result.status, result.error?.message).toBe('pass');
    expect(writes).toEqual([`POST ${kind} ${name} 200`]);
    expect(site.objects(kind).find((object) => object.name === name)).toMatchObject({ name, ...STORED[kind] });
  });

  it.each(Object.entries(FAULTY_STEPS))('%s/create stops at %s, and writes nothing', async (kind, stepId) => {
    // Only the faulty step gets a short timeout, so that a slow machine cannot fail an earlier one.
    const workflow = await workflows.get(`${kind}/create`);
    const steps = workflow.steps.map((step) => (step.id === stepId ? { ...step, wait_timeout_ms: 2000 } : step));
    const { result, writes } = await run({ ...workflow, steps });

    expect(result.status).toBe('fail');
    expect(result.error.message).toContain(`step "${stepId}"`);
    expect(writes).toEqual([]);
  });
});
