import type { Deadline } from '../../core/deadline.js';
import type { QuietLimits } from '../../injected/protocol.js';
import { ignoreNavigation } from '../failure.js';
import type { Driver } from '../page/driver.js';

/** Consoles poll for ever, so nothing waits for an idle page: only for the work that the last action began. */

interface SettleLimits extends QuietLimits {
  /** A request that has been in flight for longer is taken for a long poll. */
  requestMs: number;
  /** For timers and spinners, all together. */
  pageMs: number;
}

export const SETTLE_LIMITS = {
  /** Before using an element that was there before the last input. */
  brief: { causedMs: 500, otherMs: 0, stillMs: 0, frame: false, requestMs: 2000, pageMs: 1000 },
  /** Before concluding anything from what the page does not show. Longer timers mostly take a message away. */
  loading: { causedMs: 1000, otherMs: 1000, stillMs: 0, frame: true, requestMs: 5000, pageMs: 2000 },
  /** Before going on without something that the workflow named. */
  full: { causedMs: 2500, otherMs: 1000, loadMs: 2500, stillMs: 50, frame: true, requestMs: 5000, pageMs: 3000 },
  /** For the page to react to the answer to a write. */
  answer: { causedMs: 0, otherMs: 0, stillMs: 0, frame: true, requestMs: 0, pageMs: 0 },
  /** Before leaving a page whose last input has sent its write. */
  afterWrite: { causedMs: 1500, otherMs: 500, stillMs: 0, frame: true, requestMs: 2000, pageMs: 2000 },
  /** Before leaving a page that may yet send one, or send one again. */
  forWrite: { causedMs: 3000, otherMs: 500, stillMs: 0, frame: true, requestMs: 3000, pageMs: 3500 },
  retry: { causedMs: 3000, otherMs: 3000, stillMs: 50, frame: true, requestMs: 3000, pageMs: 3500 },
} satisfies Record<string, SettleLimits>;

function requestWaitMs({ traffic }: Driver, requestMs: number): number {
  const since = traffic.awaitedSince;
  return since === undefined ? 0 : Math.max(0, since + requestMs - performance.now());
}

export function isNetworkQuiet(driver: Driver, { requestMs }: SettleLimits = SETTLE_LIMITS.brief): boolean {
  return requestWaitMs(driver, requestMs) === 0 && !driver.expectsTab;
}

async function awaitQuiet(driver: Driver, limits: QuietLimits, waitMs: number, deadline: Deadline): Promise<boolean> {
  const inner = driver.tab.frames.get(driver.run.inputFrameId);
  const answers = await Promise.all([
    driver.askPage(deadline, 'quiet', limits, waitMs),
    // A frame that is out of sight is not painted, so none of its frames is waited for.
    !inner?.parentId ||
      driver.ask(inner, deadline, 'quiet', { ...limits, frame: false }, waitMs).catch(ignoreNavigation),
  ]);
  return !answers.includes(false);
}

/** Waits for requests, then for timers, and round again while one leads to the other. True if both came to rest. */
export async function settle(driver: Driver, budget: SettleLimits, deadline: Deadline): Promise<boolean> {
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
