// Judges a step's `when`. A page that is still on its way lacks everything, so it is first let come to rest.

import type { Deadline } from '../../core/deadline.js';
import { parseSelector } from '../../selectors/parse.js';
import type { Target } from '../../workflow/bound-step.js';
import { PageFailure } from '../failure.js';
import { locate } from '../input/locate.js';
import { nameOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { awaitScripts, settle } from '../proof/settling.js';

const ANY_CONTROL = { selector: parseSelector('a[href], button, input, select, textarea, [role="button"]') };
const ANY_TEXT = { selector: parseSelector('text(/\\S/)') };
/** Looking for what cannot be there lasts until the page has settled and its spinners are gone. */
const NOTHING = { selector: parseSelector('html:not(html)') };

export async function isShown(driver: Driver, target: Target, deadline: Deadline): Promise<boolean> {
  const { traffic } = driver;
  const expected = `the page to load and settle, to tell whether ${nameOf(target)} shows`;
  const shows = async (query: Target): Promise<boolean> =>
    !(await locate(driver, query, { kind: 'see', orSettled: true }, { expected, deadline: deadline.renewed() }))
      .isMissing;
  const unsettled = (found: string, hint: string) => new PageFailure('page_busy', { expected, found, hint });
  const hasTimers = () =>
    driver.askPage(deadline.renewed(), 'timersPending', { causedMs: 0, otherMs: 0, loadMs: deadline.timeoutMs });
  // An app that is starting shows nothing at all, or a splash screen with no control on it.
  const isStarting = async () => !(await shows(ANY_CONTROL)) && (!(await shows(ANY_TEXT)) || (await hasTimers()));

  // No page has been opened, so none is on its way.
  if (driver.tab.url === 'about:blank') return shows(target);
  await awaitScripts(driver, deadline);
  while (await isStarting()) {
    if (deadline.expired) throw unsettled('the page has not been drawn yet', 'give the step a longer wait_timeout_ms');
    await settle(driver, driver.limits.settle.full, deadline);
  }
  await shows(NOTHING);
  // Settling gives up on a slow request, but its answer may be what decides.
  const slow = traffic.awaitedSince;
  if (slow !== undefined) {
    if (!(await driver.until(() => traffic.awaitedSince !== slow, deadline.renewed())))
      throw unsettled('a request is still unanswered', 'if it is a long poll, list it under polls in site.yaml');
    await shows(NOTHING);
  }
  return shows(target);
}
