import { expect, test, vi } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';
import { startRedis } from '../support/redis.js';
import { poolSuite, startSuite, startWorker, TEARDOWN } from './commands.js';
import { CATALOG, SCHEMA } from './load.js';

vi.setConfig({ testTimeout: 120_000 });

test('a suite on a worker tears down what it made, and leaves what was there', async () => {
  const [site, redis] = await Promise.all([startConsole(), startRedis()]);
  site.seed('origin-pool', 'old');
  await startWorker(redis);
  const cwd = poolSuite(['old', 'new'], { after: TEARDOWN });
  const run = await startSuite(site, cwd, ['--if-exists', 'skip', '--redis', redis.url]).done;
  expect(run.code, run.stdout).toBe(0);
  expect(appliedWrites(site)).toEqual(['POST origin-pool new', 'DELETE origin-pool new']);
  expect(run.stdout).toContain('The case did not make origin-pool old');
});

test('a recreate with no delete of its own exits 2 before a browser starts', async () => {
  const gadget = `schema: urn:xcsh:console:workflow:v1
id: gadget
label: Gadget
resource: gadget
operation: create
steps: [{ id: open, action: navigate, url: /list }, { id: add, action: click, selector: "button:text('Add')" }]
postconditions: ['resource_name_in_list: a']
`;
  const graph =
    'nodes: [{ id: a, type: catalog }]\nedges: []\nnodeConfigs: { a: { workflow: gadget.yaml, if_exists: recreate } }';
  const cwd = poolSuite([], { files: { 'gadget.yaml': gadget, 'graph.yaml': graph } });
  const flags = ['--catalog', CATALOG, '--base-url', 'https://console.example', '--chrome', 'no-such-browser'];
  for (const command of [
    ['run', 'gadget.yaml', '--if-exists', 'recreate'],
    ['graph', 'run', 'graph.yaml'],
  ]) {
    const run = await runCli([...command, ...flags], { cwd });
    expect([run.code, run.stderr]).toEqual([2, expect.stringContaining('It needs gadget/delete')]);
  }
});

test("a run's own keys reach a worker, and a stack's teardown leaves the part that was there", async () => {
  const [site, redis] = await Promise.all([startConsole(), startRedis()]);
  site.seed('health-check', 'shop-health');
  await startWorker(redis);
  const suite = `${SCHEMA}cases:
  - name: stack
    runs: [{ workflow: demos/full-stack, if_exists: recreate }]
    teardown: [{ workflow: demos/full-stack-teardown, if_missing: skip, always: true }]
`;
  const run = await startSuite(site, tempFolder({ 'suite.yaml': suite }), ['--redis', redis.url]).done;
  expect(run.code, run.stdout).toBe(0);
  expect(appliedWrites(site).slice(0, 2)).toEqual(['DELETE health-check shop-health', 'POST health-check shop-health']);
  expect(appliedWrites(site).slice(5)).toEqual([
    'DELETE http-load-balancer shop-lb',
    'DELETE app-firewall shop-waf',
    'DELETE origin-pool shop-pool',
  ]);
});
