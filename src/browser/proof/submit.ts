import type { Deadline } from '../../core/deadline.js';
import type { StoppedSubmit } from '../../injected/protocol.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import type { Frame } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';
import { lastWriteStateOf } from './evidence.js';
import { lastPressOf, type ProofLog } from './log.js';
import { framesOfLastInput, settle } from './settling.js';

/**
 * Fails the last click or key if the page stopped its submit and sent nothing. A workflow may provoke that on purpose
 * and check the message, so before the page is left (`isFinal`) a check that saw something new excuses it.
 */
export async function throwIfSubmitStopped(driver: Tabs, deadline: Deadline, isFinal = false): Promise<void> {
  const { run, traffic, limits } = driver;
  const press = lastPressOf(traffic.log);
  run.stoppedSubmit = undefined;
  if (!press || (wasChecked(traffic.log) && !(isFinal && run.lastInput.mustWrite))) return;
  const look = async (): Promise<string | undefined> => {
    if (lastWriteStateOf(traffic.log) !== 'none') return undefined;
    const frame = (await framesOfLastInput(driver, deadline)).at(-1);
    const stopped = frame && (await driver.ask(frame, deadline, 'stoppedSubmit').catch(ignoreNavigation));
    return stopped && (stopped.isCertain || (isFinal && run.lastInput.mustWrite)) ? stopped.found : undefined;
  };
  if (!(await look())) return;
  // A page may check its fields and then save all the same.
  await settle(driver, limits.settle.loading, deadline);
  const found = await look();
  if (found) throw submitStopped(found, press.stepId);
}

/** For a submit that is found stopped only as the next input is readied. */
export function throwIfUnchecked(driver: Tabs, frame: Frame, { found }: StoppedSubmit): void {
  const { log } = driver.traffic;
  const press = lastPressOf(log);
  if (!press || wasChecked(log) || lastWriteStateOf(log) !== 'none') return;
  driver.tell(frame, 'cancel');
  throw submitStopped(found, press.stepId);
}

function wasChecked(log: ProofLog): boolean {
  const since = lastPressOf(log)?.order ?? 0;
  return log.checks.some(({ order, isNew }) => isNew && order > since);
}

function submitStopped(found: string, stepId: string): PageFailure {
  return new PageFailure('form_invalid', {
    expected: 'the page to take the form',
    found: `it sent nothing: ${found}`,
    stepId,
  });
}
