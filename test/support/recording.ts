import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { foldGestures } from '../../src/authoring/intent.js';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { CdpBrowserTool } from '../../src/runner/public.js';

export const SOON = { timeout: 40_000 };

const STEP_KEYS = ['action', 'selector', 'context', 'url', 'value', 'values', 'key', 'count', 'button', 'dialog'];

/** Only what a workflow's step has. */
export const asWritten = (step) =>
  Object.fromEntries(STEP_KEYS.filter((key) => step[key] !== undefined).map((key) => [key, step[key]]));

/** One Chrome for a test file, which catwalk attaches to while Playwright's mouse and keys play the person. */
export function usePerson() {
  const chrome = { url: '', context: undefined };
  let profile: string;
  beforeAll(async () => {
    profile = mkdtempSync(join(tmpdir(), 'catwalk-person-'));
    const options = { executablePath: findChrome(), args: ['--remote-debugging-port=0'], viewport: null };
    chrome.context = await chromium.launchPersistentContext(profile, options);
    const port = await vi.waitFor(
      () => /^\d+(?=\n)/.exec(readFileSync(join(profile, 'DevToolsActivePort'), 'utf8'))[0],
      SOON,
    );
    chrome.url = `http://127.0.0.1:${port}`;
  });
  afterAll(async () => {
    await chrome.context?.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });

  /** Records what `act` does at the address. */
  async function record(url, act) {
    const opened = chrome.context.waitForEvent('page');
    const tool = await CdpBrowserTool.connect(chrome.url);
    onTestFinished(() => tool.close());
    const page = await opened;
    await tool.execute({ action: 'goto', url, timeoutMs: SOON.timeout });
    const gestures = [];
    await tool.execute({ action: 'record', onGesture: (gesture) => gestures.push(gesture) });
    await act(page, {
      stepsSoFar: () => foldGestures(gestures).map(asWritten),
      // Playwright may reach a new frame or tab sooner than any person could, and before catwalk has.
      seen: (selector) => tool.execute({ action: 'wait_for_selector', selector, timeoutMs: SOON.timeout }),
    });
    await tool.execute({ action: 'stop_recording' });
    const steps = foldGestures(gestures);
    return { gestures, steps, written: steps.map(asWritten), tool };
  }
  return { chrome, record };
}
