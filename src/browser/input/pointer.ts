import type { Deadline } from '../../core/deadline.js';
import type { InputResult, Point } from '../../injected/protocol.js';
import type { Gesture } from '../../workflow/actions.js';
import { DocumentGone, ignoreNavigation, PageFailure } from '../failure.js';
import { ancestorsOf, toTab } from '../page/frame-search.js';
import type { Frame } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';
import { throwIfRefused } from '../proof/writes.js';
import { failureOf, type Located, type Progress } from './progress.js';

const MOST_SLIPS = 3;

/** The events go out together: on its own, a move would be held back until the next frame. */
async function sendClick({ tab }: Tabs, point: Point, deadline: Deadline, gesture?: Gesture): Promise<void> {
  const [button, buttons] = gesture === 'right' ? (['right', 2] as const) : (['left', 1] as const);
  const events = [
    tab.session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }),
    ...(gesture === 'double' ? [1, 2] : [1]).flatMap((clickCount) => [
      tab.session.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...point, button, buttons, clickCount }),
      tab.session.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...point, button, clickCount }),
    ]),
  ];
  await tab.answer(Promise.allSettled(events), deadline);
}

/** Asks whether an input reached its target. If it caused a navigation, the guard's earlier report has to answer. */
export async function resultOfInput(
  driver: Tabs,
  ask: () => Promise<InputResult>,
  isGuarded = true,
): Promise<InputResult> {
  const { tab } = driver;
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof DocumentGone)) throw error;
    driver.run.input.pageChanged();
    if (tab.lastReport || !isGuarded) return { delivery: tab.lastReport ?? 'hit' };
    throw new PageFailure('input_unconfirmed', {
      found: 'the page changed just as the input went out, so it is not known what it reached',
    });
  }
}

/** After an input has arrived: waits for a tab that it opened, and throws if the page shows an error. */
export async function concludeInput(
  driver: Tabs,
  { problem, stoppedSubmit }: InputResult,
  deadline: Deadline,
): Promise<void> {
  driver.run.stoppedSubmit = stoppedSubmit;
  await driver.until(() => !driver.expectsTab, deadline.renewed());
  driver.throwIfFailed();
  if (!problem) return;
  await throwIfRefused(driver, deadline);
  throw failureOf(driver, problem);
}

async function press(
  driver: Tabs,
  frame: Frame,
  point: Point,
  { deadline, isInternal }: Progress,
  gesture?: Gesture,
): Promise<InputResult> {
  const ancestors = ancestorsOf(driver, frame);
  try {
    const inTab = await toTab(driver, frame, point, true, deadline).catch(ignoreNavigation);
    if (!inTab) return { delivery: 'missed' };
    deadline.throwIfAborted();
    driver.beginInput(isInternal ? 'internal' : 'press');
    await sendClick(driver, inTab, deadline, gesture);
    return await resultOfInput(driver, () => driver.ask(frame, deadline.renewed(), 'afterInput'));
  } finally {
    for (const guarded of ancestors.length > 0 ? [frame, ...ancestors] : []) driver.tell(guarded, 'cancel');
  }
}

function neverStill({ expected }: Progress): PageFailure {
  return new PageFailure('not_reachable', {
    expected,
    found: 'it was covered, or moved from under the pointer, at every try; nothing was clicked',
  });
}

/**
 * Clicks what `find` locates, once. A press that the guard swallowed never reached the page, so only that is tried
 * again. Where `find` gives no point, nothing needs clicking.
 */
export async function clickOn(
  driver: Tabs,
  find: () => Promise<Located>,
  progress: Progress,
  gesture?: Gesture,
): Promise<Located> {
  const { deadline } = progress;
  for (;;) {
    const located = await find();
    const { frame, point } = located;
    if (!point) return located;
    let result = await press(driver, frame, point, progress, gesture);
    if (result.delivery === 'missed') {
      if (deadline.expired) throw neverStill(progress);
      continue;
    }
    if (gesture && result.delivery === 'slipped' && !result.problem)
      throw new PageFailure('input_unconfirmed', {
        found: `the target was pressed, but moved or was covered before the ${gesture} click was over`,
      });
    for (let slips = 1; result.delivery !== 'hit' && !result.problem; slips++) {
      const moved = await driver.ask(frame, deadline, 'followTarget').catch(ignoreNavigation);
      if (!moved) break;
      if (slips > MOST_SLIPS)
        throw new PageFailure('input_unconfirmed', {
          found: 'the target was pressed, but moved away before every release',
        });
      result = await press(driver, frame, moved, progress);
    }
    await concludeInput(driver, result, deadline);
    return located;
  }
}

export async function movePointer({ tab }: Tabs, point: Point, deadline: Deadline): Promise<void> {
  await tab.answer(tab.session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }), deadline);
}

export async function hoverOver(driver: Tabs, find: () => Promise<Located>, progress: Progress): Promise<void> {
  const { deadline } = progress;
  for (;;) {
    const { frame, point } = await find();
    const inTab = point && (await toTab(driver, frame, point, false, deadline));
    if (inTab) return movePointer(driver, inTab, deadline);
    if (deadline.expired) throw neverStill(progress);
  }
}
