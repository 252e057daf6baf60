import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../support/cli.js';
import { button, click, servePages } from '../support/pages.js';
import { startPersonalChrome } from '../support/window.js';
import { FILL, FOR_EVER_MS, FORM, LINGER, PATIENT, SAVE, SAVED, SOON, signalIfAlive, startRun } from './watched-run.js';

const killBrowser = async (run) => process.kill(await run.browserPid(), 'SIGKILL');
const stopBrowser = async (run) => process.kill(await run.browserPid(), 'SIGSTOP');

function crashTab(run) {
  const renderers = run.chromeProcesses().filter(({ args }) => args.includes('--type=renderer'));
  for (const { pid } of renderers) signalIfAlive(pid, 'SIGKILL');
}

async function closeTab(run) {
  const targets = await (await fetch(`${run.devToolsUrl()}/json`)).json();
  await fetch(`${run.devToolsUrl()}/json/close/${targets.find(({ type }) => type === 'page').id}`);
}

/** A site whose `/held` is never answered, and a wait for the browser to ask for it. */
async function serveHeld(page) {
  const held = vi.fn();
  const site = await servePages({ '/': page, '/held': held });
  return { site, asked: () => vi.waitFor(() => expect(held).toHaveBeenCalled(), SOON) };
}

describe('in the middle of a run', PATIENT, () => {
  test.each([
    ['a killed browser', killBrowser, /browser_closed/],
    ['a stopped browser', stopBrowser, /page_frozen|browser_unreachable/],
    ['a crashed tab', crashTab, /page_crashed/],
    ['a closed tab', closeTab, /page_closed/],
  ])('%s ends it, with the steps and the writes so far', async (_fault, strike, code) => {
    const run = startRun(await servePages(FORM), [FILL, SAVE, LINGER]);
    await run.passed('save');
    await strike(run);
    expect(await run.ending()).toMatchObject({
      exit: 3,
      error: { code: expect.stringMatching(code) },
      path: ['open pass', 'fill pass', 'save pass', 'linger fail'],
      sideEffects: 'possible',
      writes: [SAVED],
    });
  });

  test('a killed browser cuts a pause short, and with no input there are no side effects', async () => {
    const run = startRun(await servePages(FORM), [{ id: 'pause', action: 'wait', duration_ms: FOR_EVER_MS }]);
    await run.passed('open');
    await killBrowser(run);
    expect(await run.ending()).toMatchObject({ exit: 3, failedAtStep: 'pause', sideEffects: 'none' });
  });

  test('a tab that a click freezes ends it once the step has had its time, and the click may have had effects', async () => {
    const site = await servePages('<button onclick="for (;;);">Spin</button>');
    const run = startRun(site, [click(button('Spin'), { id: 'spin', wait_timeout_ms: 5000 })]);
    expect(await run.ending()).toMatchObject({
      exit: 3,
      error: { code: 'page_frozen' },
      path: ['open pass', 'spin fail'],
      sideEffects: 'possible',
    });
  });

  test.each([
    ['a crashed tab', crashTab, /page_crashed/],
    ['a stopped browser', stopBrowser, /page_frozen|browser_unreachable/],
  ])('%s ends the wait for a write, which may have been applied', async (_fault, strike, code) => {
    const { site, asked } = await serveHeld(`<button onclick="fetch('/held', { method: 'PUT' })">Save</button>`);
    const run = startRun(site, [click(button('Save'), { id: 'save', wait_timeout_ms: FOR_EVER_MS })]);
    await asked();
    await strike(run);
    const error = { code: expect.stringMatching(code) };
    expect(await run.ending()).toMatchObject({ exit: 3, error, failedAtStep: 'save', sideEffects: 'possible' });
  });

  test('a browser that stops while a page loads is not taken for a slow console', async () => {
    const { site, asked } = await serveHeld(FORM);
    const run = startRun(site, [{ action: 'navigate', url: '/held', wait_timeout_ms: FOR_EVER_MS }]);
    await asked();
    await stopBrowser(run);
    expect(await run.ending()).toMatchObject({ exit: 3, error: { code: 'browser_unreachable' }, sideEffects: 'none' });
  });

  test('a dropped connection ends it, and leaves the attached Chrome running', async () => {
    const [site, chrome] = await Promise.all([servePages(FORM), startPersonalChrome()]);
    const sockets = [];
    const tunnel = createServer((near) => {
      const far = connect(Number(new URL(chrome.url).port), '127.0.0.1');
      sockets.push(...[near, far].map((socket) => socket.on('error', () => {})));
      near.pipe(far).pipe(near);
    });
    await once(tunnel.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void tunnel.close());
    const run = startRun(site, [FILL, LINGER], { flags: ['--cdp', `http://127.0.0.1:${tunnel.address().port}`] });
    await run.passed('fill');
    for (const socket of sockets) socket.destroy();
    expect(await run.ending()).toMatchObject({
      exit: 3,
      error: { code: 'browser_closed' },
      path: ['open pass', 'fill pass', 'linger fail'],
      sideEffects: 'possible',
    });
    expect(await chrome.tab.evaluate('1 + 1')).toBe(2);
  });
});

describe('a signal to the runner', PATIENT, () => {
  test('SIGINT before any input leaves no side effects, no Chrome and no profile', async () => {
    const run = startRun(await servePages(FORM), [LINGER]);
    await run.passed('open');
    await run.browserPid();
    run.child.kill('SIGINT');
    expect(await run.ending()).toMatchObject({ exit: 130, path: ['open pass', 'linger fail'], sideEffects: 'none' });
  });

  test('SIGTERM does not wait for a write in flight', async () => {
    const { site, asked } = await serveHeld(`<button onclick="fetch('/held', { method: 'PUT' })">Save</button>`);
    const run = startRun(site, [click(button('Save'), { id: 'save', wait_timeout_ms: FOR_EVER_MS }), LINGER]);
    await asked();
    run.child.kill('SIGTERM');
    expect(await run.ending()).toMatchObject({ exit: 143, error: { code: 'aborted' }, sideEffects: 'possible' });
  });

  test('SIGINT ends a stopped browser whose profile is kept', async () => {
    const run = startRun(await servePages(FORM), [LINGER], { flags: ['--profile', tempFolder()] });
    await run.passed('open');
    await stopBrowser(run);
    run.child.kill('SIGINT');
    expect(await run.ending()).toMatchObject({ exit: 130, error: { code: 'aborted' } });
  });

  test('SIGHUP, as when its terminal closes, leaves no Chrome and no profile', async () => {
    const run = startRun(await servePages(FORM), [LINGER]);
    await run.passed('open');
    run.child.kill('SIGHUP');
    await run.expectNothingLeft();
  });

  test('SIGKILL leaves no Chrome, though its tab is frozen', async () => {
    const { site, asked } = await serveHeld(`<button onclick="fetch('/held'); setTimeout('for (;;);')">Spin</button>`);
    const run = startRun(site, [click(button('Spin')), LINGER]);
    await asked();
    expect(run.chromeProcesses()).not.toEqual([]);
    run.child.kill('SIGKILL');
    await run.expectNoChrome();
  });

  test('SIGKILL leaves no Chrome that was only starting', async () => {
    const run = startRun(await servePages(FORM), [LINGER]);
    await run.browserPid();
    run.child.kill('SIGKILL');
    await run.expectNoChrome();
  });
});

describe('a Chrome that cannot start', PATIENT, () => {
  test('is quoted', async () => {
    const script = '#!/bin/sh\necho "libnss3.so: cannot open shared object file" >&2\nexit 127\n';
    const chrome = join(tempFolder({ chrome: script }), 'chrome');
    chmodSync(chrome, 0o755);
    const run = startRun(await servePages(FORM), [], { flags: ['--chrome', chrome] });
    const error = { code: 'browser_launch_failed', message: expect.stringContaining('libnss3.so') };
    expect(await run.ending()).toMatchObject({ exit: 3, error });
  });

  test('for want of a temporary folder says so', async () => {
    const run = startRun(await servePages(FORM), [], { env: { TMPDIR: join(tempFolder(), 'missing') } });
    const error = { code: 'browser_launch_failed', message: expect.stringMatching(/missing.*TMPDIR/s) };
    expect(await run.ending()).toMatchObject({ exit: 3, error });
  });
});
