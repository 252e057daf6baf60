import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useCatalog } from '../support/catalog-runs.js';
import { ROOT } from '../support/cli.js';
import { startConsole } from '../support/console.js';

const catalog = useCatalog(join(ROOT, '../shared/public-catalog'));

describe('the public origin pool, unchanged, on the practice console', () => {
  it('is listed with no file', async () => {
    const site = await startConsole();
    const names = Array.from({ length: 23 }, (_, at) => `pool-${at}`);
    for (const name of names) site.seed('origin-pool', name);
    const { data } = await catalog.pass(site, 'origin-pool/list', { namespace: 'demo' });
    expect(data.rows.map(({ Name }) => Name).sort()).toEqual(names.sort());
    expect(site.writes).toEqual([]);
  });
});
