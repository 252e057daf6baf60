import { activity, nextTask } from '../activity/activity.js';
import { isDisabledHere } from '../activity/page-signals.js';
import { EndWait, NotYet, refresh, watch } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { describe } from '../find/describe.js';
import { lastInput } from '../find/pick.js';
import type { Found, Point } from '../protocol.js';
import { Aim, reaches, receiversOf } from './aim.js';
import { arm } from './guard.js';
import { centreOf, distanceOf } from './stability.js';
import { notePress } from './submit.js';

/** A hover effect may nudge a button this far. */
const DRIFT_PX = 2.5;

/** Finds the target afresh. */
export type Refind = () => Element | undefined;

let refindLast: Refind = () => undefined;

function safely(refind: Refind): Element | undefined {
  try {
    return refind();
  } catch (error) {
    if (error instanceof EndWait) return undefined;
    throw error;
  }
}

function guardClick(element: Element, refind: Refind, releaseOnly: boolean): void {
  let [target, version] = [element, activity.version];
  const centre = centreOf(element.getBoundingClientRect());
  const accepts = (hit: Element, atPress: boolean): boolean => {
    if (atPress) {
      refresh();
      // A list may have put another object's name into the very same row.
      const current = activity.version === version ? target : safely(refind);
      if (!current || isDisabledHere(current)) return false;
      if (distanceOf(centreOf(current.getBoundingClientRect()), centre) > DRIFT_PX) return false;
      [target, version] = [current, activity.version];
      Object.assign(lastInput, { element: current, answered: false });
      if (!releaseOnly) notePress(current);
    }
    return receiversOf(target).some((receiver) => reaches(hit, receiver, target));
  };
  arm({ accepts, releaseOnly });
  refindLast = refind;
}

export function whileDisabled(element: Element): NotYet | undefined {
  if (!isDisabledHere(element)) return undefined;
  return new NotYet(() => ({ code: 'disabled', found: `${describe(element)}, but it is disabled` }));
}

/** The point for one click on the element, with the guard armed for it. */
export function readyClick(element: Element, refind: Refind, aim: Aim, layers: Layers): Found | NotYet {
  const spot = whileDisabled(element) ?? aim.at(element, layers, true);
  if (!(spot instanceof NotYet)) guardClick(element, refind, false);
  return spot;
}

/**
 * A press can shift the page, say by blurring a field, so that the release misses. If the target is still there to
 * be clicked, the release is brought to it; if it is gone or covered, it has acted on the press.
 */
export async function followTarget(): Promise<Point | undefined> {
  await nextTask();
  const aim = new Aim();
  const outcome = await watch({ waitMs: 600, explain: false }, () => {
    const element = safely(refindLast);
    if (!element || isDisabledHere(element) || element.getAttribute('aria-expanded') === 'true') return {};
    const spot = aim.at(element, new Layers(), true);
    if (spot instanceof NotYet) return spot.retryOn === 'frame' ? spot : {};
    guardClick(element, refindLast, true);
    return spot;
  });
  return outcome.status === 'done' ? outcome.point : undefined;
}
