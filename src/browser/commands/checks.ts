import type { Deadline } from '../../core/deadline.js';
import { quoteText } from '../../selectors/quote.js';
import type { LiteralText } from '../../selectors/types.js';
import { ignoreNavigation, loginRequired, PageFailure } from '../failure.js';
import { locate, retryOnPage } from '../input/locate.js';
import { failureOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { throwIfErrorPage } from '../proof/outage.js';
import { settle } from '../proof/settling.js';
import { awaitWrites, throwIfTypingUnsaved } from '../proof/writes.js';
import type { Finding, RunEvidence } from '../requests.js';

/** What makes a pass a proof: the checks after a step, before leaving a page, and at the end of a run. */

async function checkPage(driver: Driver, deadline: Deadline, blamed?: string): Promise<void> {
  driver.run.isUnchecked = false;
  const problems = [await driver.askPage(deadline, 'check')];
  for (const frame of driver.tab.frames.all.filter(({ parentId, navigation }) => parentId && !navigation)) {
    problems.push(await driver.ask(frame, deadline, 'check').catch(ignoreNavigation));
  }
  driver.throwIfFailed();
  throwIfErrorPage(driver);
  const problem = problems.find(Boolean);
  if (!problem) return;
  const failure = failureOf(driver, problem);
  if (failure instanceof PageFailure) failure.facts.stepId ??= blamed;
  throw failure;
}

/** What the page raises meanwhile belongs to this step, not to the next. */
export async function pause(driver: Driver, duration: Deadline): Promise<void> {
  await driver.until(() => driver.run.pendingError !== undefined, duration);
  driver.run.isUnchecked = true;
}

export async function finishStep(driver: Driver, deadline: Deadline): Promise<void> {
  const { run } = driver;
  if (run.waitFor) {
    const expected = `${run.waitFor.selector.source} (the step's wait_for) to show`;
    run.lastTarget = { selector: run.waitFor.selector };
    await locate(
      driver,
      run.lastTarget,
      { kind: 'see', afterStep: run.waitFor.step },
      { expected, deadline, phase: 'wait_for' },
    );
    run.isUnchecked = false;
  }
  await awaitWrites(driver, deadline.renewed());
  throwIfErrorPage(driver);
  if (run.isUnchecked || driver.tab.frames.main.navigation) await checkPage(driver, deadline.renewed());
  driver.throwIfFailed();
}

/** Watches the page until it has done all that the last input began, since leaving it would cut that short. */
export async function finishInputs(driver: Driver, deadline: Deadline): Promise<void> {
  const { run, traffic } = driver;
  if (!run.isUnsettled) return;
  let writes: number;
  do {
    await awaitWrites(driver, deadline, true);
    writes = traffic.writes.length;
    await settle(
      driver,
      traffic.lastActionWrote ? driver.limits.settle.afterWrite : driver.limits.settle.forWrite,
      deadline,
    );
  } while (traffic.writes.length > writes && !deadline.expired);
  await awaitWrites(driver, deadline.renewed(), true);
  run.isUnsettled = false;
  await throwIfTypingUnsaved(driver, deadline);
  await checkPage(driver, deadline.renewed(), traffic.cause?.stepId);
}

export async function endRun(driver: Driver, deadline: Deadline): Promise<RunEvidence> {
  const { run, traffic } = driver;
  // After a failure too: a write in flight is seen to its end, and only a page that was watched can be called safe.
  if (!driver.fault && !deadline.signal?.aborted) await finishInputs(driver, deadline).catch(() => {});
  const wasWatched = !run.isUnsettled && !driver.fault && !deadline.signal?.aborted;
  const isSafe = traffic.writes.length === 0 && !traffic.sentOther && (wasWatched || !run.hadInput);
  const writes = traffic.writes.map(({ cause, method, path, status }) => ({
    stepId: cause?.stepId ?? '',
    method,
    path,
    status,
  }));
  Object.assign(run, { isUnsettled: false, pendingError: undefined, waitFor: undefined, clearedWrites: writes.length });
  return { sideEffects: isSafe ? 'none' : 'possible', writes };
}

/** Whether the list on the page is the one in which the row was seen, and has loaded. */
async function isSameListLoaded(driver: Driver, row: LiteralText, deadline: Deadline): Promise<boolean> {
  const seen = driver.run.seenRows.get(row.value);
  if (!seen) return false;
  const frame = driver.tab.frames.get(seen.frameId);
  const list = await (frame?.parentId
    ? driver.ask(frame, deadline, 'listState')
    : driver.askPage(deadline, 'listState'));
  const isSameList = list.place === seen.place && (list.columns.includes(seen.columns) || !list.hasRows);
  // A request that outlasts the wait is a long poll only if the list is there without it.
  const isLoaded = list.hasRows || (driver.traffic.awaitedSince === undefined && !driver.traffic.failedRead);
  return isSameList && isLoaded && !list.covered;
}

export async function checkRow(
  driver: Driver,
  row: LiteralText,
  present: boolean,
  deadline: Deadline,
): Promise<Finding> {
  const query = {
    selector: { source: `row:has-text(${quoteText(row.value)})`, parts: [{ kind: 'row' as const, hasText: row }] },
  };
  const expected = present ? `a row "${row.value}" in the list` : `the row "${row.value}" to be gone from the list`;
  if (present) {
    await locate(driver, query, { kind: 'see' }, { expected, deadline });
    return { answer: 'yes' };
  }
  const gone = (): Promise<unknown> => locate(driver, query, { kind: 'gone' }, { expected, deadline });
  await gone();
  if (driver.traffic.awaitedSince !== undefined && !(await driver.askPage(deadline, 'listState')).hasRows) {
    await driver.until(() => driver.traffic.awaitedSince === undefined, deadline);
    await gone();
  }
  if (await isSameListLoaded(driver, row, deadline.renewed())) return { answer: 'yes' };
  return { answer: 'unknown', why: 'the run did not end on the list in which the row was seen' };
}

export async function checkLogin(driver: Driver, deadline: Deadline): Promise<void> {
  await settle(driver, driver.limits.settle.loading, deadline);
  if (await driver.askPage(deadline.renewed(), 'showsLogin'))
    throw loginRequired(driver.tab.url, driver.run.setup.baseUrl);
}

export async function checkListPage(driver: Driver, deadline: Deadline): Promise<void> {
  await retryOnPage(driver, 'waitForListPage', { expected: 'no form or dialog over the list', deadline });
}
