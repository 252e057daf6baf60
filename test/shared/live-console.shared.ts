import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { matchesAny } from '../../src/browser/proof/attribution.js';
import { Catalog, CatalogWorkflowRunner, CdpBrowserTool } from '../../src/index.js';
import { builtInProfile } from '../../src/workflow/profile-file.js';
import { ROOT, tempFolder } from '../support/cli.js';
import { startConsole } from '../support/console.js';

const SHARED = join(ROOT, '../shared');

describe("the built-in profile's reads, against the API's POST paths", () => {
  const lines = readFileSync(join(SHARED, 'console-captures/post-paths.tsv'), 'utf8').trim().split('\n');
  const operations = lines.map((line) => line.split('\t')).map(([path, summary]) => ({ path, summary }));
  const isRead = (path, name = 'x', prefix = '') =>
    matchesAny(builtInProfile().reads, { method: 'POST', path: prefix + path.replace(/\{.*?\}/g, name) });
  const QUERY = /^(Get|List|Suggest|Find|Lookup|Evaluate|Top|Peer|Search)|Query|Metrics|Inventory( with WAF Filters)?$/;
  /** Areas of the API that only report. */
  const REPORTING = /^\/api\/data\/|\/reporting\/|\/dashboard\/|\/graph\//;
  const WRITE = /^(Create|Delete|Update|Replace|Set|Add|Remove|Move|Enable|Disable|(Un)?subscribe|Import|Revoke)\b/i;

  it('match nothing but queries', () => {
    const mayWrite = ({ path, summary }) => WRITE.test(summary) || !(QUERY.test(summary) || REPORTING.test(path));
    expect(operations.filter(({ path }) => isRead(path)).filter(mayWrite)).toEqual([]);
  });

  it.each(['suggest-values', 'suggestion', 'reporting', 'graph', 'data', 'api_endpoints', 'get_security_config'])(
    'match no more where an object or a namespace is named %s',
    (name) => expect(operations.filter(({ path }) => isRead(path, name) && !isRead(path))).toEqual([]),
  );

  it("match every dropdown's query and every metric, under a managed tenant too", () => {
    const queries = operations.filter(({ path }) => /^\/api\/data\/|suggest-values$/.test(path));
    expect(queries.length).toBeGreaterThan(100);
    expect(queries.filter(({ path }) => !isRead(path) || !isRead(path, 'x', '/managed_tenant/acme'))).toEqual([]);
  });
});

describe('the public catalog, with the built-in profile', () => {
  it('creates, reads, updates and deletes on a slow console with a survey, 35 rows and namesakes', async () => {
    const site = await startConsole({ startMs: 15_000, surveyMs: 0, faithful: true });
    for (let number = 1; number <= 28; number++) site.seed('health-check', `check-${number}`);
    const names = { create: 'web-new', read: 'web-read', update: 'web-saved', delete: 'web-old' };
    for (const name of Object.values(names)) site.seed('health-check', name, { namespace: 'shared' });
    for (const name of [names.read, names.update, names.delete]) site.seed('health-check', name);
    expect(site.objects()).toHaveLength(35);
    const shared = () => site.objects().filter(({ namespace }) => namespace === 'shared');
    const before = shared();

    const [browser, catalog] = await Promise.all([
      CdpBrowserTool.launch(),
      Catalog.open(join(SHARED, 'public-catalog')),
    ]);
    onTestFinished(() => browser.close());
    // Side by side, so that the slow start is waited for once.
    const runs = Object.entries(names).map(async ([operation, name]) => {
      const runner = new CatalogWorkflowRunner(await browser.newContext(), {});
      const params = { namespace: 'demo', name };
      const options = { params, baseUrl: site.url, catalog, screenshotDir: tempFolder(), timeoutMs: 60_000 };
      return (await runner.run(await catalog.get(`health-check/${operation}`), options)).error?.message;
    });

    expect(await Promise.all(runs)).toEqual([undefined, undefined, undefined, undefined]);
    expect(
      site.writes.map(({ method, namespace, name, applied }) => [method, namespace, name, applied]).sort(),
    ).toEqual([
      ['DELETE', 'demo', names.delete, true],
      ['POST', 'demo', names.create, true],
      ['PUT', 'demo', names.update, true],
    ]);
    expect(shared()).toEqual(before);
  }, 240_000);
});
