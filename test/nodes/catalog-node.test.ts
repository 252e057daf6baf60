import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { browserSessionOf } from '../../src/graphs/nodes/shared-session.js';
import { Catalog, catalogNode } from '../../src/index.js';
import { chain, visited } from '../graph/graphs.js';
import { ROOT, runCli, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';

const catalog = join(ROOT, 'catalog');
const nodeOn = (site, workflow, options) => catalogNode({ workflow, catalog, baseUrl: site.url, ...options });

describe('catalog nodes', () => {
  it('share one browser and login, take parameters from the state and put outputs into it', async () => {
    const site = await startConsole({ login: true });
    site.seed('app-firewall', 'model', { enforcement_mode: 'Monitoring' });
    const browsers = [];
    const graph = chain(
      {
        login: nodeOn(site, 'session/login', { params: { password: '{{phrase}}', code: '{{input.digits}}' } }),
        read: nodeOn(site, 'app-firewall/read', { params: ({ input }) => ({ name: input.like }) }),
        copy: nodeOn(site, 'app-firewall/create', {
          params: { name: '{{like}}-copy', enforcement_mode: '{{read.outputs.enforcement_mode}}' },
        }),
        look: async (node) => void browsers.push(await (await browserSessionOf(node)).browser()),
      },
      { save: true },
    );
    const { password: phrase, code: digits } = site.credentials;
    const result = await graph.run(null, { cwd: tempFolder(), like: 'model', phrase, digits });

    expect(result.error).toBeUndefined();
    expect(result.state.copy).toMatchObject({ success: true, status: 'pass', sideEffects: 'possible' });
    expect(site.find('app-firewall', 'model-copy')).toMatchObject({ enforcement_mode: 'Monitoring' });
    expect(browsers[0].isAlive).toBe(false);
    expect(readFileSync(join(result.sessionPath, 'journal.jsonl'), 'utf8')).not.toContain(phrase);
  });

  it('under a check go on, write nothing and are not saved, even where one opts out', async () => {
    const site = await startConsole({ login: true });
    const { password, code } = site.credentials;
    // Only the step that misses the row gets a short timeout, so that a slow machine cannot fail an earlier one.
    const removal = structuredClone(await (await Catalog.open(catalog)).get('app-firewall/delete'));
    removal.steps.find(({ id }) => id === 'open-menu').wait_timeout_ms = 5000;
    const nodes = {
      login: nodeOn(site, 'session/login', { params: { password, code } }),
      create: nodeOn(site, 'app-firewall/create', { params: { name: 'new' }, check: false }),
      remove: nodeOn(site, removal, { params: { name: 'new' } }),
    };
    const result = await chain(nodes, { save: true }).run(null, {
      cwd: tempFolder(),
      config: { run: { check: true } },
    });
    expect([result.error, result.sessionPath]).toEqual([undefined, undefined]);
    expect(result.state.create).toMatchObject({ status: 'checked', held: [{ method: 'POST' }] });
    expect(result.state.remove).toMatchObject({ status: 'checked', unknown: [{ needs: 'new' }] });
    expect(site.find('app-firewall', 'new')).toBeUndefined();
  });

  it('never repeat a write, by a retry or by a resume', async () => {
    const site = await startConsole();
    site.seed('app-firewall', 'once');
    const create = nodeOn(site, 'app-firewall/create', { params: { name: 'once' }, retries: 2 });
    const [graph, cwd] = [chain({ create, after: () => 1 }, { save: true }), tempFolder()];
    const result = await graph.run(null, { cwd });
    expect([result.status, visited(result), result.state.create.failedAtStep]).toEqual(['failed', ['create'], 'save']);
    await expect(graph.run(null, { cwd }, { resume: true })).rejects.toMatchObject({
      code: 'resume_would_repeat_write',
    });
    expect(site.writes).toHaveLength(1);
  });

  it('are retried where nothing was written, and give a failure as data under onFail: continue', async () => {
    const site = await startConsole();
    const started = [];
    const onStepStart = ({ id }) => started.push(id);
    const steps = [
      { id: 'open', action: 'navigate', url: site.listUrl('app-firewall') },
      { id: 'look', action: 'assert', selector: "row:has-text('absent')", wait_timeout_ms: 100 },
    ];
    const workflow = {
      schema: 'urn:xcsh:console:workflow:v1',
      id: 'find',
      label: 'Find',
      resource: 'app-firewall',
      operation: 'read',
      steps,
    };
    const find = nodeOn(site, workflow, { retries: 1, onFail: 'continue', onStepStart });
    const result = await chain({ find, after: () => 1 }).run(null, { cwd: tempFolder() });
    expect(started).toEqual(['open', 'look', 'open', 'look']);
    expect(result).toMatchObject({
      success: true,
      state: { find: { success: false, status: 'fail', sideEffects: 'none' }, errors: [{ node: 'find' }] },
    });
  });

  it('keep the steps so far when the run is aborted', async () => {
    const site = await startConsole();
    const controller = new AbortController();
    const onStepStart = ({ id }) => id === 'name' && controller.abort();
    const graph = chain({ create: nodeOn(site, 'app-firewall/create', { params: { name: 'late' }, onStepStart }) });
    const result = await graph.run(null, { cwd: tempFolder() }, { signal: controller.signal });
    expect([result.status, result.state.create.steps[0].status, appliedWrites(site)]).toEqual(['aborted', 'pass', []]);
  });

  it('say that they timed out, and keep the steps so far', async () => {
    const site = await startConsole();
    site.holdWrites();
    const warm = async (node) => void (await (await browserSessionOf(node)).browser());
    const create = nodeOn(site, 'app-firewall/create', { params: { name: 'slow' }, timeout: 300 });
    const result = await chain({ warm, create }).run(null, { cwd: tempFolder() });
    expect([result.status, result.error.code, result.state.create.status]).toEqual(['failed', 'timeout', 'fail']);
  });

  it('hand a secret on whole, and show and save it nowhere', async () => {
    const site = await startConsole();
    const [read, given] = ['read-from-the-page', 'given-as-an-input'];
    site.seed('app-firewall', read);
    const workflowOf = (...steps) => ({
      ...{
        schema: 'urn:xcsh:console:workflow:v1',
        id: 'look',
        label: 'Look',
        resource: 'app-firewall',
        operation: 'read',
      },
      steps: [{ id: 'open', action: 'navigate', url: site.listUrl('app-firewall') }, ...steps],
    });
    const extract = (as) => ({ id: 'read', action: 'extract', selector: "[role='cell']:first-child", as });
    const absent = { id: 'absent', action: 'assert', selector: "row:has-text('{word}')", wait_timeout_ms: 100 };
    const graph = {
      nodes: [
        { id: 'first', type: 'catalog' },
        { id: 'second', type: 'catalog' },
        { id: 'compare' },
        { id: 'third', type: 'catalog' },
      ],
      edges: [
        { source: 'first', target: 'second' },
        { source: 'second', target: 'compare' },
        { source: 'compare', target: 'third' },
      ],
      nodeConfigs: {
        first: { workflow: workflowOf(extract('api_token')) },
        second: {
          workflow: {
            ...workflowOf(extract('row')),
            params: { token: { description: 'A secret that the page shows too' } },
          },
          params: { token: '{{first.outputs.api_token}}' },
        },
        compare: { customCode: 'state.first.outputs.api_token === state.second.outputs.row' },
        third: { workflow: workflowOf(absent), params: { word: '{{password}}' } },
      },
    };
    const cwd = tempFolder({ 'graph.json': JSON.stringify(graph) });
    const flags = ['--json', '--report', 'report.html', '--junit', 'junit.xml', '--log-level', 'debug'];
    const run = await runCli(['graph', 'run', 'graph.json', '--input', `password=${given}`, ...flags], { cwd });

    const { state, error, sessionPath } = run.json();
    expect([error.message, state?.compare]).toEqual([expect.stringContaining('"third" failed'), true]);
    const files = ['report.html', 'junit.xml', join(sessionPath, 'journal.jsonl'), join(sessionPath, 'state.json')];
    for (const text of [run.stdout, run.stderr, ...files.map((file) => readFileSync(resolve(cwd, file), 'utf8'))]) {
      expect(text.match(`.{0,80}(${given}|${read})`)?.[0]).toBeUndefined();
    }
  });

  it('are checked before the first one writes', async () => {
    const site = await startConsole();
    const graph = chain({
      first: nodeOn(site, 'app-firewall/create', { params: { name: 'a' }, headed: false }),
      second: nodeOn(site, 'app-firewall/craete'),
      third: nodeOn(site, 'app-firewall/read', { headed: true }),
    });
    await expect(graph.run(null)).rejects.toThrow(/"second".*app-firewall\/create.*"third".*one browser/s);
    expect(site.writes).toEqual([]);
    expect(() => catalogNode({ workflow: 'a/b', onfail: 'continue' })).toThrow('Did you mean "onFail"');
  });
});
