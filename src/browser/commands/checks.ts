// What a pass rests on: the checks after a step, before leaving a page, and at the end of a workflow.

import { Deadline } from '../../core/deadline.js';
import type { Found, Query, TimerLimits } from '../../injected/protocol.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import { locate } from '../input/locate.js';
import { failureOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { searchFrames } from '../page/frame-search.js';
import {
  evidenceOf,
  hasSentSinceLastInput,
  owesWrite,
  type RunEvidence,
  sawChange,
  unsentValuesOf,
} from '../proof/evidence.js';
import { type Check, lastInputOf, record } from '../proof/log.js';
import { throwIfErrorPage } from '../proof/outage.js';
import { framesOfLastInput, settle } from '../proof/settling.js';
import { throwIfSubmitStopped } from '../proof/submit.js';
import { awaitWrites, throwIfLeftRefused } from '../proof/writes.js';
import type { WorkflowScope } from '../requests.js';

async function checkPage(driver: Driver, deadline: Deadline, blamed?: string): Promise<void> {
  driver.run.input.checked();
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
  driver.run.input.pageChanged();
}

/** Whether a check is about the object of the run: it has a parameter in it, or something that was typed. */
export function namesObject({ traffic }: Driver, checked: object): boolean {
  const text = JSON.stringify(checked);
  const wasTyped = ({ text: typed }: { text?: string }): boolean =>
    !!typed && text.includes(JSON.stringify(typed).slice(1, -1));
  return text.includes('"hasParameter":true') || traffic.log.causes.some(wasTyped);
}

/** Enters a check that held in the log. What was there all along says nothing of the outcome. */
export function noteCheck(driver: Driver, { age }: Found, checked: object): Check | undefined {
  const { log, cause } = driver.traffic;
  if (age === 'stale') return undefined;
  // All of a page that the workflow opened is new, its title too, so there only the object itself counts.
  const isNew = age === 'new' && (cause?.kind !== 'navigation' || namesObject(driver, checked));
  return record<Check>(log, log.checks, { isNew });
}

/**
 * A page may show success before the console has answered, so such a `wait_for` counts only if it holds afterwards too.
 */
async function lookAgain(driver: Driver, query: Query, check: Check, deadline: Deadline): Promise<void> {
  const { log } = driver.traffic;
  if (!log.writes.some(({ answerOrder = 0 }) => answerOrder > check.order)) return;
  const { best } = await searchFrames(driver, query, 'observe', deadline);
  if (best.length > 0) record<Check>(log, log.checks, { isNew: check.isNew });
}

export async function finishStep(driver: Driver, deadline: Deadline): Promise<void> {
  const { run } = driver;
  const query = run.waitFor && { selector: run.waitFor.selector };
  let check: Check | undefined;
  if (query) {
    const progress = {
      expected: `${query.selector.source} (the step's wait_for) to show`,
      deadline,
      phase: 'wait_for',
    } as const;
    run.lastTarget = query;
    check = noteCheck(
      driver,
      await locate(driver, query, { kind: 'see', afterStep: run.waitFor?.step }, progress),
      query,
    );
    run.input.checked();
  }
  await awaitWrites(driver, deadline.renewed());
  throwIfErrorPage(driver);
  if (run.input.needsCheck || driver.tab.frames.main.navigation) await checkPage(driver, deadline.renewed());
  if (run.stoppedSubmit?.isCertain) await throwIfSubmitStopped(driver, deadline.renewed());
  if (query && check) await lookAgain(driver, query, check, deadline.renewed());
  await driver.downloads.finish(deadline.renewed());
  driver.throwIfFailed();
}

async function hasTimers(driver: Driver, limits: TimerLimits, deadline: Deadline): Promise<boolean> {
  const frames = await framesOfLastInput(driver, deadline);
  const answers = frames.map((frame) => driver.ask(frame, deadline, 'timersPending', limits).catch(ignoreNavigation));
  return (await Promise.all(answers)).includes(true);
}

/** Waits for the timers that the last input began, such as an undo delay or an autosave, or until a write goes out. */
async function awaitDelayedWrite(driver: Driver, time: Deadline): Promise<void> {
  const { limits, traffic } = driver;
  const hasSent = (): boolean => hasSentSinceLastInput(traffic.log);
  const timers = (): TimerLimits => ({ causedMs: 0, otherMs: 0, dueWithinMs: time.remainingMs });
  while (!hasSent() && !time.expired && (await hasTimers(driver, timers(), time.renewed()))) {
    const slice = { ...limits.settle.forWrite, ...timers(), pageMs: limits.delayedWriteSliceMs };
    await settle(driver, slice, time);
  }
  // A worker's timers and messages cannot be seen.
  if (driver.workers.size > 0) await driver.until(hasSent, time.atMost(limits.workerWriteMs));
}

async function settleWrites(driver: Driver, deadline: Deadline): Promise<void> {
  const { traffic, limits } = driver;
  let writes: number;
  do {
    await awaitWrites(driver, deadline, true);
    writes = traffic.log.writes.length;
    await settle(
      driver,
      hasSentSinceLastInput(traffic.log) ? limits.settle.afterWrite : limits.settle.forWrite,
      deadline,
    );
  } while (traffic.log.writes.length > writes && !deadline.expired);
  await awaitWrites(driver, deadline.renewed(), true);
}

/** Watches the page until it has done all that the last input began, since leaving it would cut that short. */
export async function finishInputs(driver: Driver, deadline: Deadline): Promise<void> {
  const { run, traffic, limits } = driver;
  if (run.input.stage !== 'sent') return;
  const hasSent = (): boolean => hasSentSinceLastInput(traffic.log);
  await settleWrites(driver, deadline);
  if (!hasSent() && run.lastInput.mayWrite) {
    await throwIfSubmitStopped(driver, deadline.renewed(), true);
    await awaitDelayedWrite(driver, new Deadline(run.lastInput.timeoutMs, deadline.signal));
    if (hasSent()) await settleWrites(driver, deadline.renewed());
  }
  const unfinished = { causedMs: 0, otherMs: 0, dueWithinMs: limits.longestDelayMs };
  run.hasUnfinishedWork = !hasSent() && (await hasTimers(driver, unfinished, deadline.renewed()));
  if (run.hasUnfinishedWork) traffic.noteOtherEffect();
  run.input.settled();
  await throwIfLeftRefused(driver, deadline);
  await checkPage(driver, deadline.renewed(), traffic.cause?.stepId);
  await driver.downloads.finish(deadline.renewed());
}

function nothingWritten({ run, traffic: { log } }: Driver, operation: string): PageFailure {
  const foreign = log.writes.findLast(({ toConsole, type }) => !toConsole && type !== 'Ping');
  const unfinished = run.hasUnfinishedWork ? ', and the page still had a timer running when the time was up' : '';
  const hints = [
    run.hasUnfinishedWork && 'give the step a longer wait_timeout_ms',
    foreign && `if ${foreign.origin} is the console's API, list it under api_origins in site.yaml`,
    'list a GET that changes things under writes in site.yaml; if the app keeps its data in the browser, add a wait_for',
  ];
  return new PageFailure('nothing_written', {
    phase: 'write',
    expected: `the ${operation} to send a write to the console`,
    found: `nothing was sent${unfinished}`,
    hint: hints.filter(Boolean).join('; '),
    stepId: lastInputOf(log)?.stepId,
  });
}

/** At a workflow's end: a change must have sent something, and what it sent must hold what was typed. */
export async function checkChange(
  driver: Driver,
  { operation, span }: WorkflowScope,
  deadline: Deadline,
): Promise<void> {
  const { run, traffic } = driver;
  const { log } = traffic;
  const isOwed = (): boolean => owesWrite(log, operation, span) && (run.hasUnfinishedWork || !sawChange(log));
  if (isOwed() && !run.hasUnfinishedWork && traffic.cause?.kind !== 'navigation') {
    // The run is about to fail, so a write that was put off in some way that cannot be seen gets the step's whole time.
    await driver.until(() => !isOwed(), new Deadline(run.lastInput.timeoutMs, deadline.signal));
    if (!isOwed()) await settleWrites(driver, deadline.renewed());
  }
  await awaitWrites(driver, deadline.renewed());
  if (isOwed()) throw nothingWritten(driver, operation);

  const { stale, unseen } = unsentValuesOf(log, span.own);
  const [lost] = stale;
  if (lost) {
    throw new PageFailure('value_not_sent', {
      phase: 'write',
      expected: `the console to be sent the new value of ${lost.field}`,
      found: 'a write held its old value, and none held the new one',
      stepId: lost.stepId,
    });
  }
  for (const { stepId, field } of unseen)
    run.warnings.push(`the value that step "${stepId}" gave ${field} was seen in no write`);
}

export async function endRun(driver: Driver, hasFailed: boolean, deadline: Deadline): Promise<RunEvidence> {
  const { run, traffic } = driver;
  const canWatch = (): boolean => !driver.fault && !deadline.signal?.aborted;
  // After a failure too: a write in flight is seen to its end, and only a page that was watched can be called safe.
  run.lastInput.mayWrite = false;
  if (canWatch()) await finishInputs(driver, deadline).catch(() => {});
  const wasWatched = run.input.stage !== 'sent' && canWatch();
  if (wasWatched && driver.workers.size > 0 && hasFailed && lastInputOf(traffic.log))
    await driver
      .until(() => traffic.log.writes.length > 0, deadline.atMost(driver.limits.workerWriteMs))
      .catch(() => {});
  if (canWatch()) await driver.downloads.finish(deadline.renewed()).catch(() => {});
  const evidence = evidenceOf(traffic.log, wasWatched);
  run.end(traffic.log.writes);
  return { ...evidence, downloads: [...run.downloads.kept] };
}
