import { collapse } from '../../selectors/text-match.js';
import type { Refind } from '../act/click.js';
import { disarm } from '../act/guard.js';
import { nextTask, timersPending } from '../activity/activity.js';
import { findPageError } from '../activity/page-signals.js';
import { FailWait, NotYet, refresh } from '../activity/retry.js';
import { shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, focusedElement, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, quote } from '../find/describe.js';
import { requireSettled } from '../find/pick.js';
import type { InputResult, Problem, Wait } from '../protocol.js';
import { settings } from '../settings.js';

import { showsSameDate } from './date-text.js';
import { fieldValue } from './field-value.js';

/** Checking that a field took its value, and still has it when the next click comes. */

/** A box of a code that is spread over several is no wider than this. */
const WIDEST_BOX_PX = 80;

interface Typed {
  element: Element;
  value: string;
  refind: Refind;
  before?: string;
  /** What was typed for the value, if that is a date in the field's own format. */
  text?: string;
  /** For a widget that has no one value to compare: what it holds, if that is not what it was given. */
  differs?: () => string | undefined;
}

let typing: Typed | undefined;
/** A field that keeps the focus after its typing. */
let unentered: Typed | undefined;
/** Fields that were filled since the last click or key. */
let filled: (Typed & { stepId: string; at: number })[] = [];

/** Notes what a field is about to be given. */
export function expectValue(typed: Typed): void {
  typing = typed;
  filled = filled.filter(({ element }) => element !== typed.element);
}

/** What a row of small boxes holds, from this one on. */
function spreadValue(first: HTMLInputElement): string {
  const isBox = (input: Element): boolean => isRendered(input) && input.getBoundingClientRect().width <= WIDEST_BOX_PX;
  const group = ancestryOf(first)
    .slice(1, 4)
    .find((node) => queryAll('input', node).length > 1);
  const inputs = group && isBox(first) ? (queryAll('input', group).filter(isBox) as HTMLInputElement[]) : [first];
  return inputs
    .slice(inputs.indexOf(first))
    .map(({ value }) => value)
    .join('');
}

function holds(element: Element, { value, text = value, differs }: Typed): boolean {
  if (differs) return differs() === undefined;
  const held = fieldValue(element) ?? shownText(element);
  if (element instanceof HTMLTextAreaElement) return held === value.replace(/\r\n?/g, '\n');
  if (!(element instanceof HTMLInputElement)) return collapse(held) === collapse(value);
  if (held === (element.type === 'color' ? value.toLowerCase() : text)) return true;
  if (showsSameDate(held, text, value)) return true;
  return held.length === 1 && spreadValue(element) === value;
}

/** An editor that closes on blur has nothing left to compare. */
function lossOf(typed: Typed): Problem | undefined {
  const { element, value, refind, differs } = typed;
  const current = element.isConnected ? element : refind();
  if (!current || (!differs && !isRendered(current)) || holds(current, typed)) return undefined;
  // A secret that the field has cut short would not be masked, so it is not quoted.
  const isSecret = current.matches('[type="password"]') || settings.secrets.some((secret) => value.includes(secret));
  const held = isSecret ? 'something else' : quote(differs?.() ?? fieldValue(current) ?? '');
  return { code: 'value_not_kept', found: `${describe(current)} was given ${quote(value)}, but now holds ${held}` };
}

export async function commitField(stepId: string, blur: boolean, mayRetype = false): Promise<InputResult> {
  const delivery = disarm();
  const typed = typing;
  typing = undefined;
  if (!typed || (delivery === 'missed' && !holds(typed.element, typed))) return { delivery };
  if (!blur) {
    unentered = typed;
    return { delivery: 'hit' };
  }
  const focused = focusedElement();
  const early = lossOf(typed);
  // A mask whose listener is on some ancestor shows only now, by having refused the text or kept one character of it.
  const held = fieldValue(typed.element) ?? '';
  if (early && mayRetype && (held === typed.before || held.length <= 1 || /_/.test(held)))
    return { delivery: 'hit', wantsKeys: true };
  if (focused instanceof HTMLElement && isWithin(focused, typed.element)) focused.blur();
  await nextTask();
  refresh();
  filled.push({ ...typed, stepId, at: performance.now() });
  const isGone = !typed.element.isConnected || !isRendered(typed.element);
  return { delivery: 'hit', problem: findPageError() ?? lossOf(typed) ?? (isGone ? early : undefined) };
}

/** The field that is waiting for its Enter, focused and with its text still in it. */
export function fieldToEnter(): Element {
  const field = unentered?.element.isConnected ? unentered.element : unentered?.refind();
  const problem = unentered && field ? lossOf(unentered) : { code: 'not_found' as const, found: 'the field is gone' };
  if (problem || !(field instanceof HTMLElement))
    throw new FailWait(problem ?? { code: 'not_editable', found: 'no field' });
  field.focus({ preventScroll: true });
  return field;
}

/** A fill leaves its field, so a key that follows it with no selector would go to nothing. */
export function refocusFilled(): void {
  const field = filled.at(-1)?.element;
  if (field instanceof HTMLElement && focusedElement() === document.body) field.focus({ preventScroll: true });
}

/** Where a key with no selector goes, once `refocusFilled` has run. */
export function keyTarget(): Element | null | undefined {
  return focusedElement() === document.body ? filled.at(-1)?.element : focusedElement();
}

/** A filled field that has lost its value since, with the step that filled it. */
export function findLostValue(): Problem | undefined {
  for (const field of filled) {
    const loss = lossOf(field);
    if (loss) return { ...loss, stepId: field.stepId };
  }
  return undefined;
}

/** A page may check or reset a field a moment after it was left. That must be over before anything is clicked. */
export function whileFieldsReact(wait: Wait): NotYet | undefined {
  const last = filled.at(-1);
  if (!last) return undefined;
  if (!wait.networkQuiet) requireSettled('brief', wait);
  const { fieldReaction } = settings.limits;
  if (performance.now() - last.at < fieldReaction.causedMs + 100 && timersPending(fieldReaction)) {
    return new NotYet(() => ({ code: 'page_busy', found: 'the page is still reacting to what was typed' }));
  }
  const loss = findLostValue();
  if (loss) throw new FailWait(loss);
  return undefined;
}

/** After a click or a key, a field may rightly hold something else. */
export function releaseFields(): void {
  filled = [];
}
