import { expect, test, vi } from 'vitest';
import { runCli } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';
import { startRedis } from '../support/redis.js';
import { poolSuite, startSuite, startWorker, TEARDOWN } from './commands.js';
import { CATALOG } from './load.js';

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
