// The profile's `reload_on`: error pages that loading the address again cures.

import type { Deadline } from '../../core/deadline.js';
import { codeOf } from '../../core/errors.js';
import { shownAddress } from '../failure.js';
import type { Driver } from '../page/driver.js';
import { searchFrames } from '../page/frame-search.js';
import { reload } from './navigation.js';

/** Only straight after a page was opened or a login was sent. Later, a reload would lose what was entered. */
async function asksForReload(driver: Driver, deadline: Deadline): Promise<boolean> {
  const { run, traffic } = driver;
  // A form for a one-time code has no password field, so only its workflow's operation shows it to be a login.
  const isFresh = traffic.cause?.kind === 'navigation' || traffic.cause?.isLogin || run.lastInput.logsIn;
  if (run.hasReloaded || !isFresh) return false;
  for (const selector of run.setup.profile.reloadOn ?? []) {
    if ((await searchFrames(driver, { selector }, 'observe', deadline)).best.length > 0) return true;
  }
  return false;
}

/** Does `work`. If such a page stops it, reloads, once in a run, and goes on. No input is sent twice. */
export async function reloadingIfAsked(
  driver: Driver,
  action: string,
  deadline: Deadline,
  work: (deadline: Deadline) => unknown,
): Promise<unknown> {
  const causeBefore = driver.traffic.cause;
  try {
    return await work(deadline);
  } catch (error) {
    const hasActed = driver.traffic.cause !== causeBefore;
    const canGoOn = !hasActed || action === 'click' || action === 'press';
    if (codeOf(error) !== 'page_error' || !canGoOn || !(await asksForReload(driver, deadline.renewed()))) throw error;
    const { run, tab } = driver;
    run.hasReloaded = true;
    run.warnings.push(`${shownAddress(tab.url)} showed an error that a reload cures, so it was loaded again`);
    // Otherwise the reload would first check the page that it leaves, and fail on the same error.
    run.input.settled();
    await reload(driver, tab.url, deadline.renewed());
    return hasActed ? undefined : work(deadline.renewed());
  }
}
