import { Deadline } from '../../core/deadline.js';
import type { QuietLimits } from '../../injected/protocol.js';
import { ignoreNavigation } from '../failure.js';
import type { Frame } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';
import type { SettleLimits } from './limits.js';

/** Consoles poll for ever, so nothing waits for an idle page: only for the work that the last action began. */

function requestWaitMs({ traffic }: Tabs, requestMs: number): number {
  const since = traffic.awaitedSince;
  return since === undefined ? 0 : Math.max(0, since + requestMs - performance.now());
}

export function isNetworkQuiet(driver: Tabs, { requestMs }: SettleLimits = driver.limits.settle.brief): boolean {
  return requestWaitMs(driver, requestMs) === 0 && !driver.expectsTab;
}

/** The page's main frame, then the frame that got the last input if that is another. */
export async function framesOfLastInput(driver: Tabs, deadline: Deadline): Promise<Frame[]> {
  const inner = driver.tab.frames.get(driver.run.target?.frameId);
  return [await driver.page(deadline), ...(inner?.parentId ? [inner] : [])];
}

/** A page cannot hear an input before its scripts have loaded. True if there were any to wait for. */
export async function awaitScripts(driver: Tabs, deadline: Deadline): Promise<boolean> {
  const { traffic } = driver;
  if (traffic.scriptWaitMs === 0 || deadline.expired) return false;
  const startedAt = performance.now();
  await driver.until(() => traffic.scriptWaitMs === 0, new Deadline(traffic.scriptWaitMs, deadline.signal));
  // The step is not to blame for a slow script.
  deadline.extend(performance.now() - startedAt);
  return true;
}

async function awaitQuiet(driver: Tabs, limits: QuietLimits, waitMs: number, deadline: Deadline): Promise<boolean> {
  const inner = driver.tab.frames.get(driver.run.target?.frameId);
  const answers = await Promise.all([
    driver.askPage(deadline, 'quiet', limits, waitMs),
    // A frame that is out of sight is not painted, so none of its frames is waited for.
    !inner?.parentId ||
      driver.ask(inner, deadline, 'quiet', { ...limits, frame: false }, waitMs).catch(ignoreNavigation),
  ]);
  return !answers.includes(false);
}

/** Waits for requests, then for timers, and round again while one leads to the other. True if both came to rest. */
export async function settle(driver: Tabs, budget: SettleLimits, deadline: Deadline): Promise<boolean> {
  const { requestMs, pageMs, ...limits } = budget;
  let pageLeftMs = pageMs;
  for (;;) {
    while (requestWaitMs(driver, requestMs) > 0 && !deadline.expired) {
      const newest = driver.traffic.awaitedSince;
      await driver.until(
        () => driver.traffic.awaitedSince !== newest,
        deadline.atMost(requestWaitMs(driver, requestMs)),
      );
    }
    const started = performance.now();
    const isQuiet = await awaitQuiet(driver, limits, Math.min(pageLeftMs, deadline.remainingMs), deadline);
    pageLeftMs = Math.max(0, pageLeftMs - (performance.now() - started));
    const isAnswered = requestWaitMs(driver, requestMs) === 0 && !driver.tab.frames.main.navigation;
    if (isAnswered || deadline.expired) return isQuiet && isAnswered;
  }
}
