import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { Catalog } from '../../src/catalog/public.js';
import { CatalogWorkflowRunner, CdpBrowserTool } from '../../src/runner/public.js';
import { tempFolder } from './cli.js';

const PRELUDE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>
  const $ = (css) => document.querySelector(css);
  const did = (what, query = '') => fetch('/api/did' + query, { method: 'POST', body: what });
  const say = (words) => document.body.appendChild(document.createElement('p')).append(words);
</script><body>`;

/**
 * Serves pages by path, and records what they post to `/api/did`. Any request takes `?wait=MS`, `?status=N`, `?hang`
 * and `?drop`. `other` is the same server under another origin.
 */
export async function servePages(pages) {
  const byPath = typeof pages === 'string' ? { '/': pages } : pages;
  const done = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://pages');
    const body = await text(request);
    if (query.has('hang')) return;
    if (query.has('drop')) return request.socket.destroy();
    await delay(Number(query.get('wait')));
    const status = Number(query.get('status') ?? 200);
    if (pathname === '/api/did' && status < 400 && !request.socket.destroyed) done.push(body);
    const page = byPath[pathname];
    if (typeof page === 'function') return page(request, response);
    const html = page?.replaceAll('OTHER', site.other);
    response
      .writeHead(status, { 'content-type': html ? 'text/html' : 'application/json' })
      .end(html ? PRELUDE + html : '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address();
  const site = { url: `http://127.0.0.1:${port}`, other: `http://localhost:${port}`, done, close };
  return site;
}

export const HEAD = {
  schema: 'urn:xcsh:console:workflow:v1',
  id: 'test',
  label: 'Test',
  resource: 'thing',
  operation: 'create',
};

/** Opens `/`, then runs the steps, which get their place as their id: `s1`, `s2`, … */
export function workflowOf(steps, rest = {}) {
  const numbered = steps.map((step, index) => ({ id: `s${index + 1}`, ...step }));
  return { ...HEAD, steps: [{ id: 'open', action: 'navigate', url: '/' }, ...numbered], ...rest };
}

/** Far more than a page needs, also on a busy machine. */
const AMPLE_MS = 20_000;

/**
 * One Chrome for a test file. Gives the function that runs steps on pages in it, each time in a new browser context.
 * `shareTab` runs them all in one tab, which takes a third of the work. It suits pages that keep no cookies, open no
 * tabs and ignore where the last run left the pointer. A run that is given `limits` gets a tab of its own.
 */
export function usePages({ shareTab = false } = {}) {
  let browser: CdpBrowserTool;
  let cleanTab: CdpBrowserTool | undefined;
  beforeAll(async () => {
    browser = await CdpBrowserTool.launch();
  });
  afterAll(() => browser?.close());

  return async function play(pages, steps, { profile, children = {}, params, options, limits, ...rest } = {}) {
    const site = await servePages(pages);
    const files = Object.entries(children).map(([ref, child]) => [`workflows/${ref}.yaml`, stringify(child)]);
    const folder = tempFolder({
      'workflows/.keep': '',
      'site.yaml': stringify({
        schema: 'urn:catwalk:site:v1',
        ...(typeof profile === 'function' ? profile(site) : profile),
      }),
      ...Object.fromEntries(files),
    });
    const declared = Object.fromEntries(
      Object.keys(params ?? {}).map((name) => [name, { type: Array.isArray(params[name]) ? 'string[]' : 'string' }]),
    );
    const isShared = shareTab && !limits;
    const tab = (isShared && cleanTab) || (await browser.newContext({ limits }));
    if (isShared) cleanTab = undefined;
    onTestFinished(() => (tab === cleanTab ? undefined : tab.close()));
    const settings = {
      baseUrl: site.url,
      params,
      catalog: await Catalog.open(folder),
      screenshotDir: folder,
      timeoutMs: AMPLE_MS,
      ...options,
    };
    const workflow = workflowOf(steps, { params: declared, ...rest });
    // A test's short timeout is meant for its own steps. It must not cut the first page load short.
    workflow.steps[0].wait_timeout_ms = AMPLE_MS;
    const result = await new CatalogWorkflowRunner(tab, {}).run(workflow, settings);
    // A run that failed may have left its page in the middle of something.
    if (isShared && result.status === 'pass') cleanTab = tab;
    return { ...result, done: site.done };
  };
}

export function expectPass(run, done) {
  expect(run.error?.message).toBeUndefined();
  expect(run.done).toEqual(done);
}

export function expectFailure(run, step, code, done = []) {
  expect({ step: run.failedAtStep, code: run.error?.code, done: run.done }, run.error?.message).toEqual({
    step,
    code,
    done,
  });
}

/** For a step that is meant to time out. */
export const BRIEFLY = { wait_timeout_ms: 1200 };

export const click = (selector, rest) => ({ action: 'click', selector, ...rest });
export const fill = (selector, value, rest) => ({ action: 'fill', selector, value, ...rest });
export const select = (selector, value, rest) => ({ action: 'select', selector, value, ...rest });
export const step = (action, selector, rest) => ({ action, selector, ...rest });
export const button = (words) => `button:text('${words}')`;
export const field = (name) => `textbox[name='${name}']`;
