import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { appliedWrites, startConsole } from '../support/console.js';
import { useTools } from './bench.js';

const openTools = useTools();
const READ_POOLS = {
  schema: 'urn:xcsh:console:workflow:v1',
  ...{ id: 'pools', label: 'Pools', resource: 'origin-pool', operation: 'read' },
};
const deleting = (name) => [
  { id: 'menu', action: 'click', selector: `row:has-text('${name}') >> [ves-e2e-test='row-action-dropdown']` },
  { id: 'choose', action: 'click', selector: "option:text('Delete')", wait_for: "button:text('Delete')" },
  { id: 'confirm', action: 'click', selector: "button:text('Delete')", context: 'dialog' },
];

async function explore() {
  const site = await startConsole({ latencyMs: 0 });
  for (const kind of ['health-check', 'origin-pool']) for (const name of ['shop', 'blog']) site.seed(kind, name);
  const open = (kind, id = 'open') => ({
    id,
    action: 'navigate',
    url: site.listUrl(kind),
    wait_for: "row:has-text('blog')",
  });
  const files = { 'catalog/workflows/pool/show.yaml': JSON.stringify({ ...READ_POOLS, steps: [open('origin-pool')] }) };
  const bench = await openTools({ baseUrl: site.url, files });
  const save = (more = {}) =>
    bench.call('save_workflow', { workflow: 'pool/delete', label: 'Delete', params: { name: 'shop' }, ...more });
  const replay = () => bench.call('run_workflow', { workflow: 'pool/delete', params: { name: 'blog' } });
  const saved = () => parse(readFileSync(join(bench.catalog, 'workflows/pool/delete.yaml'), 'utf8')).steps;
  return { ...bench, site, open, save, replay, saved };
}

describe("an agent's recording", () => {
  it('deletes the same kind of object after run_workflow has changed the page, and names the write', async () => {
    const { site, open, steps, call, save, replay } = await explore();
    await steps(open('health-check'));
    await call('run_workflow', { workflow: 'pool/show' });
    await steps(...deleting('shop'));

    expect((await save({ omit: ['choose'] })).text).toContain(
      'confirm began in a dialog, form or tab that the step choose',
    );
    expect((await save()).text).toMatch(/writes.*: DELETE \S+\/origin_pools\/shop \(step confirm\)\./);
    expect((await replay()).text).toMatch(/^pass/);
    expect(appliedWrites(site)).toEqual(['DELETE origin-pool shop', 'DELETE origin-pool blog']);
  });

  it("keeps an earlier task's delete out of a save, and can be seen, trimmed and reset", async () => {
    const { site, open, steps, call, save, replay, saved } = await explore();
    await steps(open('health-check'), ...deleting('shop'), open('origin-pool', 'pools'), ...deleting('shop'));

    expect(await save()).toMatchObject({
      isError: true,
      text: expect.stringMatching(/earlier task.*DELETE \S+healthchecks\/shop \(step confirm\)\..*such as pools/),
    });
    expect((await call('edit_recording', { drop: ['open', 'none'] })).isError).toBe(true);
    const { text } = await call('edit_recording', { drop: ['menu'] });
    expect(text.match(/(?<=^- )[\w-]+/gm).join(' ')).toBe('open choose confirm pools menu-2 choose-2 confirm-2');
    expect(text).toMatch(/^on \S+origin_pools$.*wrote DELETE \S+origin_pools\/shop$/ms);

    await save({ from: 'menu-2' });
    expect(saved().map(({ id }) => id)).toEqual(['open-page', 'menu-2', 'choose-2', 'confirm-2']);
    await replay();
    expect(appliedWrites(site).slice(2)).toEqual(['DELETE origin-pool blog']);

    await steps(open('health-check'));
    expect((await call('edit_recording', { reset: true })).text).toBe('The recording is empty.');
    expect((await save({ workflow: 'pool/other' })).text).toContain('There is no recorded step');
  });

  it('follows an omitted click to another list, and leaves out a form that was opened and closed', async () => {
    const { site, open, steps, save, replay } = await explore();
    await steps(
      open('health-check'),
      { id: 'go', action: 'click', selector: "link:text('Origin Pools')", wait_for: "tab:text('Add Origin Pool')" },
      { id: 'add', action: 'click', selector: "tab:text('Add Origin Pool')", wait_for: "textbox[name='Name']" },
      { id: 'cancel', action: 'click', selector: "button:text('Cancel All')" },
      { id: 'closed', action: 'wait', selector: "textbox[name='Name']", state: 'hidden' },
      ...deleting('shop'),
    );

    expect((await save({ omit: ['go', 'add', 'cancel', 'closed'] })).text).toContain('open-page was added');
    await replay();
    expect(appliedWrites(site)).toEqual(['DELETE origin-pool shop', 'DELETE origin-pool blog']);
  });
});
