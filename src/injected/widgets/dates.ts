import { nextTask } from '../activity/activity.js';
import { FailWait, refresh } from '../activity/retry.js';
import { shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, referencedBy } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, quote } from '../find/describe.js';
import { type DateParts, parseIsoDate, writeDate } from './date-text.js';

/** Date fields that a page draws itself: a text input with a format of its own, or a row of segments. */

const SEGMENT = '[role="spinbutton"]';
/** The day comes last, since the year and the month decide how many days there are. */
const PARTS = ['year', 'month', 'day'] as const;
const AS_SHOWN = 'write the value as the field shows it';

/** What to type into a text input for the value. Only an ISO date is ever rewritten. */
export function textFor(input: HTMLInputElement, value: string): string {
  if (!parseIsoDate(value)) return value;
  const notes = [...referencedBy(input, 'aria-describedby'), ...(input.labels ?? [])];
  const hints = [input.placeholder, input.title, ...notes.map(({ textContent }) => textContent ?? '')];
  const text = writeDate(value, hints, input.value);
  if (text !== undefined) return text;
  throw new FailWait({
    code: 'value_refused',
    found: `${describe(input)}, whose date format cannot be known: the day or the month may come first`,
    hint: AS_SHOWN,
  });
}

function segmentsIn(group: Element): HTMLElement[] {
  return queryAll(SEGMENT, group).filter(
    (each): each is HTMLElement => each instanceof HTMLElement && isRendered(each),
  );
}

/** The group of segments that the element is or holds, or for which it is the hidden input. */
export function segmentGroupOf(element: Element): Element | undefined {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  const isInput = control instanceof HTMLInputElement;
  if (isInput && !control.matches('[aria-hidden="true"], [hidden]')) return undefined;
  return (isInput ? ancestryOf(control).slice(1, 3) : [control]).find((node) => segmentsIn(node).length > 1);
}

/** Its range tells what a segment is in any language. Its name is for one that states no range. */
function partOf(segment: Element): keyof DateParts | undefined {
  const name = segment.getAttribute('aria-label') ?? '';
  if (/hour/i.test(name)) return undefined;
  const most = Number(segment.getAttribute('aria-valuemax') ?? segment.getAttribute('max'));
  if (most > 999) return 'year';
  if (most >= 28 && most <= 31) return 'day';
  return most === 12 ? 'month' : PARTS.find((part) => name.toLowerCase().includes(part));
}

function textOf(segment: Element | undefined): string {
  const text = segment instanceof HTMLInputElement ? segment.value : (segment?.textContent ?? '');
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * What a date in segments shows: as 2031-01-31, or empty until all three parts are in. One with a time is given as its
 * segments. Undefined for anything else, such as a part of a form that has two number fields.
 */
export function segmentedValue(element: Element): string | undefined {
  const group = segmentGroupOf(element);
  const segments = group ? segmentsIn(group) : [];
  const [year, month, day] = PARTS.map((part) => segments.find((segment) => partOf(segment) === part));
  if (!group || !year || !month || !day) return undefined;
  const lettersOf = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, '').length;
  const labels = queryAll('label, legend', group);
  if (lettersOf(shownText(group)) > lettersOf([...segments, ...labels].map(shownText).join(''))) return undefined;
  if (segments.length > PARTS.length) return segments.map(textOf).join(' ');
  const numbers = [year, month, day].map((segment) => /^\d+$/.exec(textOf(segment))?.[0] ?? segment.ariaValueNow);
  if (!numbers.every(Number)) return '';
  return numbers.map((number) => String(number).padStart(2, '0')).join('-');
}

/** The keys for each segment, by its place in the group, in the order in which to type them. */
function keysFor(group: Element, value: string): [number, string][] {
  const segments = segmentsIn(group);
  const date = parseIsoDate(value);
  const places = PARTS.map((part) => segments.findIndex((segment) => partOf(segment) === part));
  if (date && !places.includes(-1)) return PARTS.map((part, at) => [places[at] ?? 0, date[part]]);
  const pieces = value === '' ? segments.map(() => '') : (value.match(/\d+|\p{L}+/gu) ?? []);
  if (!date && pieces.length === segments.length) return [...pieces.entries()];
  throw new FailWait({
    code: 'value_refused',
    found: `a field with the segments ${segments.map(textOf).join(', ')}, which ${quote(value)} does not fit`,
    hint: AS_SHOWN,
  });
}

function holdsKeys(segment: Element | undefined, keys: string): boolean {
  const text = textOf(segment);
  if (keys === '') return !/\d/.test(text);
  if (!/^\d+$/.test(keys)) return text.toLowerCase() === keys.toLowerCase();
  return Number(/^\d+$/.test(text) ? text : (segment?.getAttribute('aria-valuenow') ?? Number.NaN)) === Number(keys);
}

let current: { group: Element; places: number[] } | undefined;

/** Gives the texts to type, one for each call of `focusSegment`, and the check of the result. */
export function beginSegments(group: Element, value: string): { texts: string[]; differs(): string | undefined } {
  const keys = keysFor(group, value);
  current = { group, places: keys.map(([place]) => place) };
  const differs = (): string | undefined => {
    const segments = segmentsIn(group);
    const isRight = keys.every(([place, text]) => holdsKeys(segments[place], text));
    return isRight || !group.isConnected ? undefined : segments.map(textOf).join(' ');
  };
  return { texts: keys.map(([, text]) => text), differs };
}

/** Each segment is looked up afresh, since typing in one may redraw them all. */
export async function focusSegment(turn: number): Promise<void> {
  await nextTask();
  refresh();
  if (current) segmentsIn(current.group)[current.places[turn] ?? 0]?.focus({ preventScroll: true });
  await nextTask();
}
