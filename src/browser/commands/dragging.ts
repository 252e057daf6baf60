import type { Deadline } from '../../core/deadline.js';
import type { Point } from '../../injected/protocol.js';
import type { Target } from '../../workflow/bound-step.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import { pressKeys } from '../input/keyboard.js';
import { locate } from '../input/locate.js';
import { concludeInput, resultOfInput } from '../input/pointer.js';
import { type Located, nameOf, type Progress } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { toTab } from '../page/frame-search.js';
import { settle } from '../proof/settling.js';

/** Pages take a shorter move for an unsteady click. */
const START_PX = 12;
const MOVES = 8;
/** A release here reaches no control. */
const OFF_PAGE = { x: -1, y: -1 };

/** Chrome turns these same events into a native drag where the element is `draggable`. */
async function send(
  { tab }: Driver,
  type: 'mousePressed' | 'mouseMoved' | 'mouseReleased',
  point: Point,
  deadline: Deadline,
): Promise<void> {
  const state = { buttons: type === 'mouseReleased' ? 0 : 1, clickCount: type === 'mouseMoved' ? 0 : 1 };
  await tab.answer(
    tab.session.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', ...state }),
    deadline,
  );
}

/** In several moves, since a page follows a drag by what the pointer passes over. */
async function glide(driver: Driver, from: Point, to: Point, moves: number, deadline: Deadline): Promise<void> {
  for (let move = 1; move <= moves; move++) {
    const share = move / moves;
    await send(
      driver,
      'mouseMoved',
      { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share },
      deadline,
    );
  }
}

async function pointInTab(driver: Driver, { frame, point }: Located, { expected, deadline }: Progress): Promise<Point> {
  const inTab = point && (await toTab(driver, frame, point, false, deadline));
  if (!inTab) throw new PageFailure('not_reachable', { expected, found: 'its frame is covered' });
  return inTab;
}

/** Presses the button on the target, and gives the place. Only a press that the guard swallowed is tried again. */
async function grab(driver: Driver, target: Target, deadline: Deadline): Promise<Point> {
  const progress = { expected: `one ${nameOf(target)} to drag`, deadline };
  do {
    const located = await locate(driver, target, { kind: 'click' }, progress);
    const point = await pointInTab(driver, located, progress);
    driver.beginInput('press');
    driver.tab.session.tell('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
    await send(driver, 'mousePressed', point, deadline);
    const { delivery } = await resultOfInput(driver, () => driver.ask(located.frame, deadline.renewed(), 'afterInput'));
    if (delivery !== 'missed') return point;
    await send(driver, 'mouseReleased', OFF_PAGE, deadline);
  } while (!deadline.expired);
  throw new PageFailure('not_reachable', {
    expected: progress.expected,
    found: 'it moved from under the pointer at every try',
  });
}

async function abandon(driver: Driver, deadline: Deadline): Promise<void> {
  driver.tab.session.tell('Input.cancelDragging');
  await pressKeys(driver, ['Escape'], deadline);
  await send(driver, 'mouseReleased', OFF_PAGE, deadline);
}

export async function drag(driver: Driver, target: Target, to: Target, deadline: Deadline): Promise<void> {
  const expected = `one ${nameOf(to)} to drop on`;
  // Nothing is picked up unless there is a place to put it.
  await locate(driver, to, { kind: 'hover' }, { expected, deadline });
  const start = await grab(driver, target, deadline.renewed());
  const progress = { expected, deadline: deadline.renewed() };
  let place: Located;
  let end: Point;
  try {
    const lifted = { x: start.x + START_PX, y: start.y };
    // Some lists begin a drag only after the button has been held for a moment.
    await settle(driver, driver.limits.settle.brief, progress.deadline);
    await glide(driver, start, lifted, 3, progress.deadline);
    place = await locate(driver, to, { kind: 'drop' }, progress);
    end = await pointInTab(driver, place, progress);
    await glide(driver, lifted, end, MOVES, progress.deadline);
    // A list may still be making room, and ignores the pointer until it has.
    await settle(driver, driver.limits.settle.brief, progress.deadline);
    await send(driver, 'mouseMoved', end, progress.deadline);
  } catch (error) {
    await abandon(driver, deadline.renewed()).catch(() => {});
    throw error;
  }
  driver.beginInput('press');
  await send(driver, 'mouseReleased', end, deadline.renewed());
  const result = await resultOfInput(driver, () => driver.ask(place.frame, deadline.renewed(), 'afterInput'), false);
  await concludeInput(driver, result, deadline);
  if (await driver.ask(place.frame, deadline.renewed(), 'wasDropRefused').catch(ignoreNavigation))
    throw new PageFailure('value_refused', { expected, found: 'it did not take what was dropped on it' });
}
