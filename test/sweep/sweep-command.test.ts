import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { eventually } from '../suite/commands.js';
import { CATALOG } from '../suite/load.js';
import { startCli, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';

vi.setConfig({ testTimeout: 180_000 });

const WRITE = ['--write', '--param', 'namespace=demo'];

function startSweep(site, args, cwd = tempFolder()) {
  const common = ['--catalog', CATALOG, '--base-url', site.url, '--json', '--timeout', '30000'];
  return startCli(['sweep', ...args, ...common], { cwd });
}

const verdictsOf = (run) => run.json().workflows.map(({ ref, verdict, cause }) => `${ref} ${verdict} ${cause.code}`);

test('a check sends no write, uses a row that is there, and does not try what has none', async () => {
  const site = await startConsole();
  site.seed('health-check', 'someones-check');
  const cwd = tempFolder();
  const run = await startSweep(site, ['{health-check/*,app-firewall/delete}', '-j', '2', '--report', 'r.html'], cwd)
    .done;
  expect(verdictsOf(run)).toEqual([
    'app-firewall/delete not-tried no_row',
    'health-check/create checked write_held',
    'health-check/delete checked write_held',
    'health-check/read pass completed',
    'health-check/update checked write_held',
  ]);
  expect([run.code, site.writes]).toEqual([0, []]);
  expect(run.json().workflows[2].cause.message).toMatch(/^DELETE .*someones-check/);
  expect(run.stderr).toMatch(/^health-check +checked +passed +checked +checked$/m);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toContain('<td>health-check</td><td>checked</td><td>passed</td>');
});

test('--write takes one object of its own through its life, and touches no other', async () => {
  const site = await startConsole();
  site.seed('origin-pool', 'shop-pool');
  const run = await startSweep(site, ['origin-pool', ...WRITE]).done;
  expect(run.json()).toMatchObject({ status: 'pass', counts: { pass: 4 }, leftBehind: [] });
  const { name } = site.writes[0];
  expect(name).toMatch(/^sweep-/);
  expect(appliedWrites(site)).toEqual(['POST', 'PUT', 'DELETE'].map((method) => `${method} origin-pool ${name}`));
  expect(run.code).toBe(0);
});

test('Ctrl-C while an object is being saved removes it, and starts no other resource', async () => {
  const site = await startConsole();
  const hold = site.holdWrites();
  const sweep = startSweep(site, ['{health-check,origin-pool}', ...WRITE]);
  const arrived = await Promise.race([hold.arrived.then(() => true), sweep.done]);
  expect(arrived).toBe(true);
  sweep.child.kill('SIGINT');
  await eventually(() => expect(sweep.output.stderr).toContain('Stopping'));
  hold.release();
  const run = await sweep.done;
  const { name } = site.writes[0];
  expect(appliedWrites(site)).toEqual([`POST health-check ${name}`, `DELETE health-check ${name}`]);
  expect([run.code, run.json().leftBehind]).toEqual([130, []]);
});

test('a failed read is still cleaned up after, and an object whose delete fails is listed, with exit 1', async () => {
  const site = await startConsole();
  const source = (ref) => readFileSync(join(CATALOG, 'workflows', `${ref}.yaml`), 'utf8');
  // No page has this, so the step fails whatever the speed of the machine.
  const lost = `  - { id: lost, action: click, selector: "text('no {name}')", wait_timeout_ms: 1 }\n`;
  const broken = (ref) => source(ref).replace(/^steps:\n/m, `steps:\n${lost}`);
  const files = [
    ...['health-check/create', 'health-check/delete', 'origin-pool/create'].map((ref) => [ref, source(ref)]),
    ...['health-check/read', 'origin-pool/delete'].map((ref) => [ref, broken(ref)]),
  ];
  const cwd = tempFolder(Object.fromEntries(files.map(([ref, text]) => [`workflows/${ref}.yaml`, text])));
  const flags = ['--base-url', site.url, '--json', '--timeout', '30000', '--junit', 'junit.xml'];
  const run = await startCli(['sweep', '*', ...WRITE, ...flags], { cwd }).done;
  const [check, pool] = new Set(site.writes.map(({ name }) => name));
  expect(appliedWrites(site)).toEqual([
    `POST health-check ${check}`,
    `DELETE health-check ${check}`,
    `POST origin-pool ${pool}`,
  ]);
  expect(run.json().leftBehind).toMatchObject([{ resource: 'origin-pool', name: pool, isCertain: true }]);
  expect(run.json().counts).toMatchObject({ pass: 3, fail: 2 });
  expect(run.code).toBe(1);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain(`origin-pool ${pool} is still there`);
});
