import { activity, lastChangedAt } from '../activity/activity.js';
import type { Layers } from '../dom/layers.js';
import { shownText } from '../dom/page-text.js';
import { ALERTS, CONTROLS, HEADINGS } from '../dom/roles.js';
import { closest, elementAt, isWithin } from '../dom/tree.js';
import { matchSelector } from '../find/query.js';
import { ROWS } from '../lists/tables.js';
import type { WaitFor } from '../protocol.js';

/** What a step's `wait_for` matched before its action, to tell the page's answer from what was there anyway. */

let before: { step: number; texts: Map<Element, string> } | undefined;

export function noteAwaited(awaited: WaitFor | undefined): void {
  if (!awaited || before?.step === awaited.step) return;
  const matches = matchSelector(awaited.selector, { mode: 'observe' });
  before = { step: awaited.step, texts: new Map(matches.map(({ element }) => [element, shownText(element)])) };
}

/** Whether the step's `wait_for` was looked for in this document before its action. */
export function wasNoted(step: number | undefined): step is number {
  return step !== undefined && before?.step === step;
}

/** The spans of time in which the page was answering a write. */
const answers: { from: number; to: number }[] = [];

/** Called as the next input begins, if the last one sent a write. */
export function noteAnswerToWrite(): void {
  answers.push({ from: activity.inputAt ?? -1, to: performance.now() });
}

/** A message that an earlier write brought, such as a toast. Rows, headings and controls are the page itself. */
export function answeredEarlierWrite(element: Element): boolean {
  if (closest(element, `${ROWS}, ${HEADINGS}, ${CONTROLS}`) && !closest(element, ALERTS)) return false;
  const changedAt = lastChangedAt(element);
  // What has never changed came with its document, which may itself be the answer to a form.
  if (changedAt < 0 && !closest(element, ALERTS)) return false;
  return answers.some(({ from, to }) => from <= changedAt && changedAt <= to);
}

/** Also true for the twin that a re-render puts in its place. */
export function wasThereBefore(element: Element, step: number): boolean {
  if (before?.step !== step) return false;
  const text = shownText(element);
  if (before.texts.has(element)) return before.texts.get(element) === text;
  return [...before.texts].some(([old, oldText]) => !old.isConnected && oldText === text);
}

/** A toast is outside the top layer, but painted over it. */
export function liesBehind(element: Element, layers: Layers): boolean {
  const top = layers.all[0];
  if (!top || layers.depthOf(element) === 0) return false;
  const { x, y, width, height } = element.getBoundingClientRect();
  const [centreX, centreY] = [x + width / 2, y + height / 2];
  const isOverTop =
    centreX > top.box.left && centreX < top.box.right && centreY > top.box.top && centreY < top.box.bottom;
  const hit = isOverTop ? elementAt(centreX, centreY) : null;
  return !(hit && isWithin(hit, element));
}
