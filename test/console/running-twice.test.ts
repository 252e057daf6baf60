import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Catalog, catalogTools, runPipeline } from '../../src/index.js';
import { describeProof } from '../../src/report/proof-wording.js';
import { useCatalog } from '../support/catalog-runs.js';
import { ROOT, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';

const CATALOG = join(ROOT, 'catalog');
const { run } = useCatalog(CATALOG);
const copyOf = async (ref) => structuredClone(await (await Catalog.open(CATALOG)).get(ref));

function expectPass(result, fields) {
  expect(result, result.error?.message).toMatchObject({ status: 'pass', ...fields });
}

describe('if_exists and if_missing', { timeout: 180_000 }, () => {
  it('complete a stack that broke half way, and write nothing the second time', async () => {
    const site = await startConsole();
    site.seed('health-check', 'shop-health');
    site.seed('origin-pool', 'shop-pool');
    site.seedDecoys('app-firewall', 'shop-waf');
    const options = { ifExists: 'skip', ifMissing: 'skip', strict: true };

    expectPass(await run(site, 'demos/full-stack', {}, options), { changed: true, proof: 'confirmed' });
    expect(appliedWrites(site)).toEqual(['POST app-firewall shop-waf', 'POST http-load-balancer shop-lb']);
    const again = await run(site, 'demos/full-stack', {}, options);
    expectPass(again, { changed: false, writes: [] });
    expect(describeProof(again)).toContain('settings were not compared');
    expect(site.writes).toHaveLength(2);

    expectPass(await run(site, 'demos/full-stack-teardown', {}, options), { changed: true });
    const gone = await run(site, 'demos/full-stack-teardown', {}, options);
    expectPass(gone, { changed: false });
    expect(gone.conditions.filter(({ name, status }) => name === 'resource_deleted' && status !== 'verified')).toEqual(
      [],
    );
    expect(site.writes).toHaveLength(6);
  });

  it('skip a delete that demands its object and waits for its row', async () => {
    const site = await startConsole();
    site.seedDecoys('health-check', 'app');
    const workflow = await copyOf('health-check/delete');
    workflow.preconditions.push('resource_exists: {name}');
    workflow.steps[0].wait_for = "row:has-text('{name}')";
    const lookups = [{ stepId: 'open-list', resource: 'health-check', object: 'app', found: false, action: 'skip' }];
    expectPass(await run(site, workflow, { name: 'app' }, { ifMissing: 'skip' }), { changed: false, lookups });
    site.seed('health-check', 'app');
    expectPass(await run(site, workflow, { name: 'app' }, { ifMissing: 'skip' }), { changed: true });
    expect(appliedWrites(site)).toEqual(['DELETE health-check app']);
  });

  it('reach a stage and the tool run_workflow', async () => {
    const site = await startConsole();
    site.seed('health-check', 'app');
    const place = { catalog: CATALOG, baseUrl: site.url };
    const create = { workflow: 'health-check/create', params: { name: 'app' } };
    const config = { run: { screenshotDir: tempFolder() } };
    const body = (wf) => wf.stage('create', { ...create, ifExists: 'skip' });
    const [stage] = await runPipeline('twice', body, { defaults: place, config });
    expectPass(stage.output, { changed: false });

    const tools = catalogTools({ ...place, env: {}, ...config.run });
    onTestFinished(() => tools.close());
    const tool = tools.find(({ name }) => name === 'run_workflow');
    const { content } = await tool.handler({ ...create, if_exists: 'skip' });
    expect(content[0].text).toMatch(/^pass.*settings were not compared/s);
    expect(site.writes).toEqual([]);
  });

  it('stop where the page has no list', async () => {
    const site = await startConsole();
    const workflow = await copyOf('health-check/delete');
    workflow.steps[0] = { id: 'open-list', action: 'navigate', url: '/no-such-page' };
    const result = await run(site, workflow, { name: 'app' }, { ifMissing: 'skip' });
    expect(result).toMatchObject({ status: 'fail', failedAtStep: 'open-list', error: { code: 'existence_unknown' } });
  });
});

describe('recreate', { timeout: 180_000 }, () => {
  const RECREATE = { ifExists: 'recreate', strict: true };

  it('creates what is missing, and replaces what is there', async () => {
    const site = await startConsole();
    site.seedDecoys('health-check', 'app');
    expectPass(await run(site, 'health-check/create', { name: 'app', interval: 20 }, RECREATE));
    expectPass(await run(site, 'health-check/create', { name: 'app', interval: 30 }, RECREATE), { warnings: [] });
    expect(site.writes.map(({ method, name }) => `${method} ${name}`)).toEqual(['POST app', 'DELETE app', 'POST app']);
    expect(site.find('health-check', 'app')).toMatchObject({ interval: 30 });
  });

  it("keeps the evidence of a composite's earlier children", async () => {
    const site = await startConsole();
    site.seed('app-firewall', 'shop-waf');
    const result = await run(site, 'demos/full-stack', {}, RECREATE);
    expectPass(result, { proof: 'confirmed' });
    const methods = ['POST', 'POST', 'DELETE', 'POST', 'POST'];
    expect([result.writes, site.writes].map((writes) => writes.map(({ method }) => method))).toEqual([
      methods,
      methods,
    ]);
  });

  it('deletes nothing if the trial fails, or under a check', async () => {
    const site = await startConsole();
    site.seed('health-check', 'app');
    const broken = await copyOf('health-check/create');
    broken.steps.splice(2, 0, { id: 'gone', action: 'click', selector: "button:text('Gone')", wait_timeout_ms: 4000 });
    const failed = await run(site, broken, { name: 'app' }, RECREATE);
    expect(failed).toMatchObject({ status: 'fail', changed: false, error: { code: 'not_found' } });
    expect(failed.error.message).toContain('nothing was deleted');

    const checked = await run(site, 'health-check/create', { name: 'app' }, { ...RECREATE, check: true });
    expect(checked, checked.error?.message).toMatchObject({ status: 'checked', held: [{ method: 'POST' }] });
    expect(describeProof(checked)).toContain('Would delete and create again: "app"');
    expect(site.writes).toEqual([]);
  });
});
