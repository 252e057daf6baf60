import type { Deadline } from '../../core/deadline.js';
import type { BrowserRequest, BrowserResult } from '../browser-tool.js';
import type { Driver } from '../page/driver.js';
import { isChange } from '../proof/evidence.js';
import type { Gate } from './gate.js';

type Serve = (request: BrowserRequest, signal?: AbortSignal) => Promise<BrowserResult>;

/** Serves a request behind a gate. A write that is held ends it at once, with `WriteHeld`. */
export async function serveGated(
  gate: Gate,
  request: BrowserRequest,
  serve: Serve,
  signal?: AbortSignal,
): Promise<BrowserResult> {
  const { action } = request;
  if (action === 'begin_run') gate.beginRun();
  if (action === 'end_run') return { ...(await serve(request, signal)), dropped: gate.dropped } as BrowserResult;
  if (action === 'after_hold' || action === 'diagnose') return serve(request, signal);
  if (action === 'check_change' && isChange(request.operation)) gate.holdLastBeacon();
  const held = gate.signal;
  held.throwIfAborted();
  try {
    return await serve(request, signal ? AbortSignal.any([signal, held]) : held);
  } finally {
    // What the page shows after a write that failed says nothing of the workflow.
    if (!signal?.aborted) held.throwIfAborted();
  }
}

/** Leaves the page whose write was held, with whatever it had yet to do, so that another workflow can follow. */
export async function leaveHeldPage(driver: Driver, deadline: Deadline): Promise<void> {
  const { traffic, run } = driver;
  traffic.beginAction({ stepId: run.stepId, kind: 'navigation' });
  for (const { id } of driver.tabs.slice(1))
    driver.chrome.connection.browser.tell('Target.closeTarget', { targetId: id });
  await driver.until(() => driver.tabs.length <= 1, deadline);
  const { tab } = driver;
  const before = tab.frames.main.world;
  await tab.answer(tab.session.send('Page.navigate', { url: 'about:blank' }), deadline);
  await driver.until(() => tab.frames.main.world !== before, deadline);
  run.end(traffic.log.writes);
  run.downloads.requested = run.downloads.begun;
  driver.gate?.rearm();
}
