import { closest, isWithin } from '../../dom/tree.js';
import { engine } from '../engine.js';
import { send } from './outbox.js';
import type { GestureTarget } from './protocol.js';
import { targetOf } from './targets.js';

/** Menus that open when the pointer rests on a control. A step must rest there too before it can use one. */

/** The control under the pointer, and the popups that were open when the pointer came. */
let resting: { control: Element; popups: Element[] } | undefined;
const openers = new Map<Element, GestureTarget>();

const openPopups = (): Element[] =>
  new engine.Layers().all.flatMap(({ element, isDialog }) => (isDialog ? [] : element));

export function notePointerOver(element: Element): void {
  const control = closest(element, engine.CONTROLS);
  if (control === resting?.control) return;
  engine.refresh();
  const popups = openPopups();
  for (const popup of openers.keys()) if (!popups.includes(popup)) openers.delete(popup);
  const opened = popups.find(
    (popup) => resting && !resting.popups.includes(popup) && !isWithin(resting.control, popup),
  );
  const target = opened && resting && targetOf(resting.control, 'press');
  if (opened && target) openers.set(opened, target);
  resting = control && { control, popups };
}

/** Call it for every press and key. What opens after one was not opened by resting. */
export function sendHoversTo(element: Element): void {
  const all = [...openers];
  const last = all.findLastIndex(([popup]) => isWithin(element, popup));
  // A submenu needs the hover that opened its parent too.
  for (const [, target] of all.slice(0, last + 1)) send({ kind: 'hover', target });
  openers.clear();
  resting = undefined;
}
