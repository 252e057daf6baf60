import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { useCatalog } from '../support/catalog-runs.js';
import { ROOT } from '../support/cli.js';
import { startConsole } from '../support/console.js';
import { usePages } from '../support/pages.js';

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

  it('is read, updated by label, and left alone the second time', async () => {
    const site = await startConsole({ latencyMs: 150 });
    const pool = { namespace: 'demo', name: 'app' };
    await catalog.pass(site, 'origin-pool/create', { ...pool, origin_servers: 'one.example.com', port: 8080 });
    const created = site.find('origin-pool', 'app');
    const set = { Port: 8443, Description: '<b>{name}</b>', 'Load Balancing Algorithm': 'Random' };
    const update = () => catalog.run(site, 'origin-pool/update', pool, { set });

    const first = await update();
    expect(first, first.error?.message).toMatchObject({ status: 'pass', changed: true });
    expect(first.set[0]).toEqual({ stepId: 'set-fields', label: 'Port', old: '8080', new: '8443', changed: true });
    const changes = { port: 8443, description: '<b>{name}</b>', algorithm: 'Random' };
    expect(site.find('origin-pool', 'app')).toEqual({
      ...created,
      ...changes,
      revision: 2,
      modified: expect.any(String),
    });

    const second = await catalog.run(site, 'origin-pool/update', pool, { set, strict: true });
    expect(second, second.error?.message).toMatchObject({ status: 'pass', changed: false, writes: [] });
    expect(second.steps.at(-1)).toMatchObject({ stepId: 'save', status: 'skipped' });

    const { data } = await catalog.pass(site, 'origin-pool/read', pool);
    expect(data.fields).toMatchObject({
      Name: 'app',
      Labels: '',
      Port: '8443',
      Description: '<b>{name}</b>',
      'Origin Servers': 'one.example.com',
    });
    expect(site.writes.map(({ method }) => method)).toEqual(['POST', 'PUT']);
  });

  it('is created with a field that its file lacks', async () => {
    const site = await startConsole();
    const params = { namespace: 'demo', name: 'app', origin_servers: 'one.example.com', port: 80 };
    const set = { 'Basic Configuration > Show Advanced Fields': true, 'Connection Timeout': 9 };
    const { error } = await catalog.run(site, 'origin-pool/create', params, { set });
    expect(error).toBeUndefined();
    expect(site.find('origin-pool', 'app')).toMatchObject({ connection_timeout: 9 });
  });
});

describe('the captured real form', () => {
  const play = usePages();
  const captured = (name) => readFileSync(join(ROOT, '../shared/console-captures', name), 'utf8');
  const pages = {
    '/': captured('create-form.html'),
    '/layout.css': (_, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(captured('layout.css')),
  };

  it('is set and read by its labels', async () => {
    const fields = { Name: 'shop', Domains: 'shop.example.com', 'HTTPS Listen Port': '8443' };
    const steps = [
      { action: 'set', fields },
      { action: 'extract', fields: true },
    ];
    const { error, data } = await play(pages, steps, { operation: 'read' });
    expect(error).toBeUndefined();
    expect(data.fields).toMatchObject({ ...fields, 'Domains and LB Type > Show Advanced Fields': 'false' });
    expect(Object.keys(data.fields).filter((name) => /Search|#/.test(name))).toEqual([]);
  });
});
