import type { Refind } from '../act/click.js';
import { arm, disarm } from '../act/guard.js';
import { noteTyping } from '../act/highlights.js';
import { askPageWorld } from '../activity/activity.js';
import { KEYS_ASKED } from '../activity/page-events.js';
import { FailWait, NotYet } from '../activity/retry.js';
import { isEditable } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, quote } from '../find/describe.js';
import type { Found } from '../protocol.js';

import { beginSegments, segmentGroupOf, textFor } from './dates.js';
import { beginEditor, editorOf } from './editors.js';
import { fieldValue } from './field-value.js';
import { expectValue } from './kept-values.js';

export { fieldValue };

/** Putting a value into a field. */

const SEGMENTED = /^(date|time|datetime-local|month|week)$/;
const UNTYPED = /^(color|range)$/;
type Typing = Pick<Found, 'entry' | 'texts'>;

const lastTyped = new WeakMap<Element, string>();

/** Whether the field still holds what a step typed. Such text is not an option that has been chosen. */
export function holdsTyping(field: Element): boolean {
  return lastTyped.has(field) && lastTyped.get(field) === fieldValue(field);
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
  return whileLocked(field);
}

export function whileLocked(field: Element): NotYet | undefined {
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
export function beginEdit(field: Element, value: string, refind: Refind, byKeys: boolean): Typing {
  const text = field instanceof HTMLInputElement && /^(text|tel)$/.test(field.type) ? textFor(field, value) : value;
  expectValue({ element: field, value, text, refind, before: fieldValue(field) });
  lastTyped.set(field, text);
  noteTyping(field, value);
  if (field instanceof HTMLInputElement && (SEGMENTED.test(field.type) || UNTYPED.test(field.type))) {
    assign(field, value);
    if (SEGMENTED.test(field.type) && value !== '') {
      readyTyping(field, () => field.value !== value);
      return { entry: 'nudge' };
    }
    field.focus({ preventScroll: true });
    announceChange(field);
    return { entry: 'none' };
  }
  readyTyping(field);
  if (value !== '' && !value.includes('\n') && (byKeys || needsKeys(field))) return { entry: 'keys', texts: [text] };
  if (value !== '' || fieldValue(field) !== '') return { entry: 'type', texts: [text] };
  disarm();
  return { entry: 'none' };
}

/** A mask or a model that is fed by key presses, or a box for one character of a code. */
function needsKeys(field: Element): boolean {
  return field instanceof HTMLInputElement && (field.maxLength === 1 || askPageWorld(KEYS_ASKED, field));
}

/** A field that the page draws itself. */
interface DrawnField {
  /** What must be in view. */
  face: Element;
  /** What may be disabled or read-only. */
  control: Element;
  begin(value: string): Typing;
}

/** The code editor or the segmented date that the element stands for. */
export function drawnFieldOf(element: Element): DrawnField | undefined {
  const watch = (field: Element, face: Element, value: string, differs: () => string | undefined): void => {
    expectValue({ element: field, value, refind: () => undefined, differs });
    noteTyping(face, value);
    arm({ typing: true, accepts: (hit) => isWithin(hit, field) });
  };
  const editor = editorOf(element);
  if (editor) {
    const begin = (value: string): Typing => {
      watch(editor.input, editor.face, value, beginEditor(editor, value));
      return { entry: 'paste' };
    };
    return { face: editor.face, control: editor.input, begin };
  }
  const group = segmentGroupOf(element);
  if (!group) return undefined;
  const begin = (value: string): Typing => {
    const { texts, differs } = beginSegments(group, value);
    watch(group, group, value, differs);
    return { entry: 'segments', texts };
  };
  return { face: group, control: queryAll('[role="spinbutton"]', group)[0] ?? group, begin };
}
