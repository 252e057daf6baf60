import { noteInput } from '../activity/activity.js';
import type { Delivery } from '../protocol.js';

/**
 * The page can change between the check and the input. The guard sees each trusted event before the page does, and
 * swallows it unless it is about to reach what the step means.
 */

/** Put there by Node. It tells of a press at once, since a click that navigates takes this script with it. */
declare const catwalkReport: ((delivery: Delivery) => void) | undefined;

const PRESS = ['pointerdown', 'mousedown'];
const RELEASE = ['pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const TYPING = ['keydown', 'beforeinput'];
const EDITS = ['input', 'change'];

export interface Intent {
  /** Whether an event that starts at this element gets to the target. `atPress` asks for every check. */
  accepts(hit: Element, atPress: boolean): boolean;
  /** For keys instead of the pointer. */
  typing?: boolean;
  /** The page has had the press already, so only the release is let through. */
  releaseOnly?: boolean;
  /** Whether to hide an `input` or `change` event from the page, because the value is only a step on the way. */
  suppresses?(): boolean;
}

let intent: Intent | undefined;
let delivery: Delivery | undefined;
let clicked = false;

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function decide(verdict: Delivery): void {
  delivery = verdict;
  if (typeof catwalkReport === 'function') catwalkReport(verdict);
}

function guardPointer(event: Event, hit: Element, { accepts, releaseOnly }: Intent): void {
  if (delivery === undefined) {
    decide(accepts(hit, true) ? 'hit' : 'missed');
    if (delivery === 'hit' && !releaseOnly) noteInput();
  } else if (delivery === 'hit' && RELEASE.includes(event.type) && !accepts(hit, false)) delivery = 'slipped';

  if (delivery !== 'hit') swallow(event);
  else if (releaseOnly && PRESS.includes(event.type)) event.stopImmediatePropagation();
  // A label then sends a second click to its input, and a context menu opens under the pointer. Both are let through.
  else if (event.type === 'click' || event.type === 'contextmenu') clicked = true;
}

function guardTyping(event: Event, hit: Element, { accepts }: Intent): void {
  if (delivery === undefined) decide(accepts(hit, true) ? 'hit' : 'missed');
  if (delivery === 'missed') swallow(event);
}

function inspect(event: Event): void {
  const hit = event.composedPath()[0];
  if (!intent || !event.isTrusted || !(hit instanceof Element)) return;
  if (clicked && PRESS.includes(event.type)) {
    // The second press of a double click. The first may have put something else under the pointer.
    clicked = false;
    if (!intent.accepts(hit, true)) delivery = 'slipped';
  }
  if (clicked) return;
  if (EDITS.includes(event.type)) {
    if (intent.suppresses?.()) event.stopImmediatePropagation();
  } else if (TYPING.includes(event.type)) {
    if (intent.typing) guardTyping(event, hit, intent);
  } else if (!intent.typing) guardPointer(event, hit, intent);
}

/** Called as the document starts, so that no listener of the page comes first. */
export function installGuard(): void {
  for (const type of [...PRESS, ...RELEASE, ...TYPING, ...EDITS]) addEventListener(type, inspect, true);
}

export function arm(next: Intent): void {
  // `document.open()` removes listeners; adding them again is harmless.
  installGuard();
  [intent, delivery, clicked] = [next, undefined, false];
}

/** Takes the guard down, and says whether the input reached its target. With no guard, it counts as a hit. */
export function disarm(): Delivery {
  const armed = intent;
  intent = undefined;
  if (!armed) return 'hit';
  return delivery === 'hit' && !armed.typing && !clicked ? 'slipped' : (delivery ?? 'missed');
}
