import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useCatalog } from '../support/catalog-runs.js';
import { ROOT } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';

const catalog = useCatalog(join(ROOT, '../shared/public-catalog'));
const pass = (site, ref, params) => catalog.pass(site, ref, { namespace: 'demo', ...params });
const run = (site, ref, params) => catalog.run(site, ref, { namespace: 'demo', ...params }, { timeoutMs: 5000 });

const RESOURCES = [
  {
    kind: 'health-check',
    params: {
      health_check_type: 'TCP HealthCheck',
      timeout: 5,
      interval: 20,
      unhealthy_threshold: 2,
      healthy_threshold: 4,
    },
    expected: { type: 'TCP HealthCheck', timeout: 5, interval: 20, unhealthy_threshold: 2, healthy_threshold: 4 },
  },
  {
    kind: 'origin-pool',
    params: { origin_servers: 'one.example.com', port: 8080 },
    expected: { origin_servers: [{ dns_name: 'one.example.com' }], port: 8080, health_checks: [] },
  },
  { kind: 'app-firewall', params: {}, expected: { enforcement_mode: 'Monitoring' } },
  {
    kind: 'http-load-balancer',
    params: { domains: ['app.example.com'], origin_pool: 'pool' },
    expected: { domains: ['app.example.com'], origin_pools: [{ origin_pool: 'pool' }], waf: 'Disable' },
  },
];

describe('the public catalog, unchanged, on the practice console', () => {
  it.each(RESOURCES)(
    'creates, reads, saves and deletes the $kind that it names',
    async ({ kind, params, expected }) => {
      const site = await startConsole({ latencyMs: 150 });
      site.seedDecoys(kind, 'app');
      site.seedDecoys('origin-pool', 'pool');
      site.seed('origin-pool', 'pool');
      const before = site.objects();

      await pass(site, `${kind}/create`, { name: 'app', ...params });
      const created = site.find(kind, 'app');
      expect(created).toMatchObject(expected);

      expect((await pass(site, `${kind}/read`, { name: 'app' })).writes).toEqual([]);

      await pass(site, `${kind}/update`, { name: 'app' });
      expect(site.find(kind, 'app')).toEqual({ ...created, revision: 2, modified: expect.any(String) });

      const { conditions } = await pass(site, `${kind}/delete`, { name: 'app' });
      expect(conditions).toContainEqual({ name: 'resource_removed_from_list', status: 'verified' });
      expect(site.objects()).toEqual(before);
      expect(site.writes.map(({ method, name }) => `${method} ${name}`)).toEqual(['POST app', 'PUT app', 'DELETE app']);
    },
  );

  it('builds demos/waap-full-stack and tears it down', async () => {
    const site = await startConsole({ latencyMs: 150 });
    site.seedDecoys('origin-pool', 'shop-pool');
    site.seedDecoys('app-firewall', 'shop-waf');
    site.seedDecoys('http-load-balancer', 'shop-lb');
    const before = site.objects();

    const app = { app_name: 'shop', domain: 'shop.example.com', origin_server: 'one.example.com', origin_port: 8080 };
    await pass(site, 'demos/waap-full-stack', app);
    expect(appliedWrites(site)).toEqual([
      'POST origin-pool shop-pool',
      'POST app-firewall shop-waf',
      'POST http-load-balancer shop-lb',
    ]);
    expect(site.find('origin-pool', 'shop-pool')).toMatchObject(RESOURCES[1].expected);
    expect(site.find('app-firewall', 'shop-waf')).toMatchObject({ enforcement_mode: 'Blocking' });
    expect(site.find('http-load-balancer', 'shop-lb')).toMatchObject({
      domains: ['shop.example.com'],
      origin_pools: [{ origin_pool: 'shop-pool' }],
      waf: 'Enable',
      app_firewall: 'shop-waf',
    });

    const { conditions } = await pass(site, 'demos/waap-full-stack-teardown', { app_name: 'shop' });
    expect(site.objects()).toEqual(before);
    expect(site.writes).toHaveLength(6);
    const deletions = conditions.filter(({ name }) => name.includes('resource_deleted'));
    expect(deletions.map(({ status }) => status)).toEqual(['verified', 'verified', 'verified']);
  });

  it('completes demos/waap-full-stack, and then neither it nor its teardown writes a second time', async () => {
    const site = await startConsole();
    site.seedDecoys('http-load-balancer', 'shop-lb');
    site.seed('origin-pool', 'shop-pool');
    const app = { app_name: 'shop', domain: 'shop.example.com', origin_server: 'one.example.com', origin_port: 8080 };
    const twice = async (ref, params) => {
      for (const changed of [true, false]) {
        const result = await catalog.run(
          site,
          ref,
          { namespace: 'demo', ...params },
          { ifExists: 'skip', ifMissing: 'skip' },
        );
        expect(result, result.error?.message).toMatchObject({ status: 'pass', changed });
      }
    };
    await twice('demos/waap-full-stack', app);
    expect(appliedWrites(site)).toEqual(['POST app-firewall shop-waf', 'POST http-load-balancer shop-lb']);
    await twice('demos/waap-full-stack-teardown', { app_name: 'shop' });
    expect(site.writes.map(({ method }) => method)).toEqual(['POST', 'POST', 'DELETE', 'DELETE', 'DELETE']);
  });

  it('finds its row among 250', async () => {
    const site = await startConsole();
    for (let number = 1; number <= 250; number++) site.seed('health-check', `check-${number}`);
    await pass(site, 'health-check/delete', { name: 'check-9' });
    expect(appliedWrites(site)).toEqual(['DELETE health-check check-9']);
  });

  it.each([
    ['a taken name', 'app-firewall/create', { name: 'docs-waf' }, 'App Firewall "docs-waf" already exists'],
    ['a refused value', 'origin-pool/create', { name: 'app', origin_servers: '10.0.0.1' }, 'must be a host name'],
    ['an object in use', 'app-firewall/delete', { name: 'docs-waf' }, 'is in use by HTTP Load Balancer "docs-lb"'],
    ['a missing row', 'http-load-balancer/delete', { name: 'docs' }, 'docs-lb'],
    ['a name that only another column has', 'http-load-balancer/delete', { name: 'docs-pool' }, 'no such row'],
    ['a missing option', 'app-firewall/create', { name: 'app', enforcement_mode: 'Block' }, 'Monitoring'],
  ])('fails on %s, and changes nothing', async (_, ref, params, words) => {
    const site = await startConsole({ samples: true });
    const result = await run(site, ref, params);
    expect(result.status).toBe('fail');
    expect(result.error.message).toContain(words);
    expect(appliedWrites(site)).toEqual([]);
  });
});
