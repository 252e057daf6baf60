// A step has not passed until the console has answered the writes that it caused. This is the waiting; the rules are
// in attribution.ts, repeats.ts and verdicts.ts.

import { Deadline } from '../../core/deadline.js';
import { loginRequired, PageFailure } from '../failure.js';
import type { Tabs } from '../page/tabs.js';
import { failsStep, stepOf } from './attribution.js';
import type { Write } from './log.js';
import { outageOf } from './outage.js';
import { addressOf, isLost } from './repeats.js';
import { settle } from './settling.js';
import { describeOutcome, endsAtLogin, reasonOf, verdictOf } from './verdicts.js';

const UNANSWERED_HINT =
  'look in the console before you run it again, since it may have been applied. If it is only a query or a long poll, list it under reads in site.yaml';

/** The writes whose outcome has been neither accepted nor reported. */
function openWrites({ traffic, run }: Tabs): Write[] {
  return traffic.log.writes.filter((write) => !run.closedWrites.has(write));
}

export function findRefusal(driver: Tabs, isFinal = false): Write | undefined {
  return openWrites(driver).find((write) => failsStep(write, driver.traffic.log, isFinal));
}

async function explain(driver: Tabs, write: Write, { signal }: Deadline): Promise<Error> {
  const { run, traffic, limits } = driver;
  for (const each of traffic.log.writes) run.closedWrites.add(each);
  const deadline = new Deadline(limits.explainMs, signal);
  const quietly = <T>(work: Promise<T>): Promise<T | undefined> => work.catch(() => undefined);
  const isLoggedOut = endsAtLogin(write) || (await quietly(driver.askPage(deadline, 'showsLogin')));
  if (isLoggedOut) return loginRequired(driver.tab.url, run.setup.baseUrl);
  const problem = await quietly(driver.askPage(deadline, 'check'));
  const shown = run.lastAlert ?? (await quietly(driver.askPage(deadline, 'recentWords')));
  const onPage = problem?.code === 'page_error' ? problem.found : shown && `the page says "${shown}"`;
  const isRefused = verdictOf(write) === 'refused';
  if (isRefused) await quietly(driver.until(() => write.isOver, deadline));
  const reason = reasonOf(write);
  const words = [onPage, reason && !onPage?.includes(reason) && `the answer says "${reason}"`];
  const found = [describeOutcome(write), ...words].filter(Boolean).join('; ');
  return (
    outageOf(write, found) ??
    new PageFailure(isRefused ? 'write_refused' : 'write_unanswered', {
      phase: 'write',
      expected: 'the console to accept what the step sent',
      found,
      hint: isRefused ? undefined : UNANSWERED_HINT,
      stepId: stepOf(write, traffic.log),
    })
  );
}

/** A page that shows its error has given up; any other may be about to try again. */
async function awaitRepeat(driver: Tabs, deadline: Deadline): Promise<void> {
  const { loading, retry } = driver.limits.settle;
  await settle(driver, loading, deadline);
  if (findRefusal(driver) && !(await driver.askPage(deadline, 'check'))) await settle(driver, retry, deadline);
}

/** Throws for a refused write, once the page has had its chance to send it again. */
export async function throwIfRefused(driver: Tabs, deadline: Deadline): Promise<void> {
  for (let refusal = findRefusal(driver); refusal; refusal = findRefusal(driver)) {
    const grace = new Deadline(Math.max(deadline.remainingMs, driver.limits.leastRetryMs), deadline.signal);
    await awaitRepeat(driver, grace).catch(() => grace.throwIfAborted());
    if (driver.fault) throw driver.fault;
    if (findRefusal(driver) === refusal || deadline.expired)
      throw await explain(driver, findRefusal(driver) ?? refusal, deadline);
  }
}

/** For when the page is left: no later click can make up for a refusal any more. */
export async function throwIfLeftRefused(driver: Tabs, deadline: Deadline): Promise<void> {
  const refusal = findRefusal(driver, true);
  if (refusal) throw await explain(driver, refusal, deadline);
  warnOfRefusals(driver);
  for (const write of openWrites(driver)) if (write.isOver) driver.run.closedWrites.add(write);
}

/** The refusals that fail nothing, or nothing yet. Each address is named once in a run. */
function warnOfRefusals(driver: Tabs): void {
  const { run, traffic } = driver;
  const lost = openWrites(driver).filter(
    (write) => verdictOf(write) === 'refused' && isLost(write, traffic.log.writes),
  );
  for (const refusal of [...lost, ...traffic.backgroundRefusals.splice(0)]) {
    if (!run.warnedOf.has(addressOf(refusal))) run.warnings.push(describeOutcome(refusal));
    run.warnedOf.add(addressOf(refusal));
  }
}

/** Waits for the writes in flight, and for those that follow from them. `leaving` waits for other sites' too. */
export async function awaitWrites(driver: Tabs, deadline: Deadline, leaving = false): Promise<void> {
  const { run, traffic, limits } = driver;
  const isDue = (write: Write): boolean =>
    !run.awaitedWrites.has(write) && (leaving || (write.type !== 'Ping' && write.toConsole));
  for (let batch = openWrites(driver).filter(isDue); batch.length > 0; batch = openWrites(driver).filter(isDue)) {
    // A page that has shown its wait_for with the answers in hand has reacted to them already.
    const hasReacted = run.waitFor !== undefined && batch.every(({ status }) => status !== null);
    await driver.until(() => batch.every(({ isOver }) => isOver), deadline);
    const unanswered = batch.find((write) => !write.isOver && write.toConsole && verdictOf(write) === 'unanswered');
    // Some pages POST continuously. Only a write that has been open for half the timeout counts as unanswered.
    if (unanswered && performance.now() - (traffic.sentAt.get(unanswered) ?? 0) < deadline.timeoutMs / 2) return;
    if (unanswered) throw await explain(driver, unanswered, deadline);
    await throwIfRefused(driver, deadline);
    warnOfRefusals(driver);
    for (const write of batch) run.awaitedWrites.add(write);
    for (const write of batch) if (verdictOf(write) === 'accepted') run.closedWrites.add(write);
    if (!hasReacted) await settle(driver, limits.settle.answer, deadline);
    run.input.pageChanged();
    if (deadline.expired) return;
  }
}
