import { collapse } from '../../selectors/text-match.js';
import type { Refind } from '../act/click.js';
import { arm, disarm } from '../act/guard.js';
import { noteTyping } from '../act/highlights.js';
import { askPageWorld, nextTask, timersPending } from '../activity/activity.js';
import { KEYS_ASKED } from '../activity/page-events.js';
import { findPageError } from '../activity/page-signals.js';
import { FailWait, NotYet, refresh } from '../activity/retry.js';
import { shownText } from '../dom/page-text.js';
import { isEditable } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, focusedElement, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, quote } from '../find/describe.js';
import { requireSettled } from '../find/pick.js';
import type { Entry, InputResult, Problem, Wait } from '../protocol.js';
import { settings } from '../settings.js';

/** Putting a value into a field, and making sure that it stays there. */

const SEGMENTED = /^(date|time|datetime-local|month|week)$/;
const UNTYPED = /^(color|range)$/;
/** A box of a code that is spread over several is no wider than this. */
const WIDEST_BOX_PX = 80;

interface Typed {
  element: Element;
  value: string;
  refind: Refind;
  before?: string;
}

let typing: Typed | undefined;
/** A field that keeps the focus after its typing. */
let unentered: Typed | undefined;
/** Fields that were filled since the last click or key. */
let filled: (Typed & { stepId: string; at: number })[] = [];

const lastTyped = new WeakMap<Element, string>();

/** Whether the field still holds what a step typed. Such text is not an option that has been chosen. */
export function holdsTyping(field: Element): boolean {
  return lastTyped.has(field) && lastTyped.get(field) === fieldValue(field);
}

export function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return element.value;
  return element instanceof HTMLElement && element.isContentEditable ? shownText(element) : undefined;
}

/** The field that a label or a wrapper stands for. */
export function fieldIn(element: Element): Element {
  if (isEditable(element)) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const inner = queryAll('input, textarea, [contenteditable]', element).filter(
    (field) => isEditable(field) && isRendered(field),
  );
  return inner.length === 1 && inner[0] ? inner[0] : element;
}

export function whileReadOnly(field: Element): NotYet | undefined {
  if (!isEditable(field)) {
    const hint = 'a dropdown takes select, a checkbox check, and a file input upload';
    return new NotYet(() => ({ code: 'not_editable', found: `${describe(field)}, which takes no text`, hint }));
  }
  if (!field.matches('[readonly], [aria-readonly="true"]')) return undefined;
  return new NotYet(() => ({ code: 'not_editable', found: `${describe(field)}, but it is read-only` }));
}

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Focuses it, selects what it holds, and keeps the typing from going anywhere else. */
export function readyTyping(field: Element, suppresses?: () => boolean): void {
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  arm({ typing: true, accepts: (hit) => isWithin(hit, field), suppresses });
}

function assign(input: HTMLInputElement, value: string): void {
  const before = input.value;
  input.value = value;
  if (input.value.toLowerCase() === value.toLowerCase()) return;
  input.value = before;
  const hint = input.type === 'date' ? 'write a date as 2031-01-31' : undefined;
  throw new FailWait({
    code: 'value_refused',
    found: `a ${input.type} field, which cannot hold ${quote(value)}`,
    hint,
  });
}

/**
 * What is typed into a date depends on the locale. So it is set, then stepped up and down again with real keys, of
 * which the page hears only the last.
 */
export function beginEdit(field: Element, value: string, refind: Refind, byKeys: boolean): Entry {
  typing = { element: field, value, refind, before: fieldValue(field) };
  lastTyped.set(field, value);
  noteTyping(field, value);
  filled = filled.filter(({ element }) => element !== field);
  if (field instanceof HTMLInputElement && (SEGMENTED.test(field.type) || UNTYPED.test(field.type))) {
    assign(field, value);
    if (SEGMENTED.test(field.type) && value !== '') {
      readyTyping(field, () => field.value !== value);
      return 'nudge';
    }
    field.focus({ preventScroll: true });
    announceChange(field);
    return 'none';
  }
  readyTyping(field);
  if (value !== '' && !value.includes('\n') && (byKeys || needsKeys(field))) return 'keys';
  if (value !== '' || fieldValue(field) !== '') return 'type';
  disarm();
  return 'none';
}

/** A mask or a model that is fed by key presses, or a box for one character of a code. */
function needsKeys(field: Element): boolean {
  return field instanceof HTMLInputElement && (field.maxLength === 1 || askPageWorld(KEYS_ASKED, field));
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

function holds(element: Element, value: string): boolean {
  const held = fieldValue(element) ?? shownText(element);
  if (element instanceof HTMLTextAreaElement) return held === value.replace(/\r\n?/g, '\n');
  if (!(element instanceof HTMLInputElement)) return collapse(held) === collapse(value);
  if (held === (element.type === 'color' ? value.toLowerCase() : value)) return true;
  return held.length === 1 && spreadValue(element) === value;
}

/** An editor that closes on blur has nothing left to compare. */
function lossOf({ element, value, refind }: Typed): Problem | undefined {
  const current = element.isConnected ? element : refind();
  if (!current || !isRendered(current) || holds(current, value)) return undefined;
  // A secret that the field has cut short would not be masked, so it is not quoted.
  const isSecret = current.matches('[type="password"]') || settings.secrets.some((secret) => value.includes(secret));
  const held = isSecret ? 'something else' : quote(fieldValue(current) ?? '');
  return { code: 'value_not_kept', found: `${describe(current)} was given ${quote(value)}, but now holds ${held}` };
}

export async function commitField(stepId: string, blur: boolean, mayRetype = false): Promise<InputResult> {
  const delivery = disarm();
  const typed = typing;
  typing = undefined;
  if (!typed || (delivery === 'missed' && !holds(typed.element, typed.value))) return { delivery };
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
