import { rankContained } from '../../selectors/text-match.js';
import type { LiteralText } from '../../selectors/types.js';
import { activity, isNew, lastChangedAt } from '../activity/activity.js';
import { whileBusy } from '../activity/page-signals.js';
import { NotYet } from '../activity/retry.js';
import type { Layers } from '../dom/layers.js';
import { rankText, shownText } from '../dom/page-text.js';
import { isDropdown } from '../dom/roles.js';
import { findCandidates } from '../find/candidates.js';
import { clip, describe, describeInPlace, listOf } from '../find/describe.js';
import {
  explainAbsence,
  ignoreUnmatchedContext,
  lastInput,
  lookThroughLists,
  mayBeStale,
  pickOne,
  requireSettled,
} from '../find/pick.js';
import { isSameList } from '../lists/identity.js';
import { identityOf } from '../lists/lists.js';
import { listAround } from '../lists/tables.js';
import type { Found, Goal, Query, Wait } from '../protocol.js';
import { segmentedValue } from '../widgets/dates.js';
import { editorOf } from '../widgets/editors.js';
import { fieldIn, fieldValue } from '../widgets/fields.js';
import { shownValue } from '../widgets/shown-value.js';
import { answeredEarlierWrite, liesBehind, wasNoted, wasThereBefore } from './awaited.js';

/** The goals that only look at the page. */

const OBSERVE = { mode: 'observe' } as const;

function ageOf(elements: Element[]): Found['age'] {
  const since = activity.inputAt;
  // With no input in this document, all of it came after the last one.
  return since === undefined || elements.some((element) => lastChangedAt(element) >= since) ? 'new' : undefined;
}

/** A `wait_for` whose matches were all there before the step's action. */
function seeAgain(elements: Element[], layers: Layers, wait: Wait): Found | NotYet {
  const only = (what: string): NotYet => new NotYet(() => ({ code: 'not_found', found: `only ${what}` }));
  const shown = elements.filter((element) => !liesBehind(element, layers));
  if (shown.length === 0) {
    const cover = layers.all[0]?.element ?? document.body;
    return only(`a match that was there before, behind ${describe(cover)}, which is still open`);
  }
  if (shown.every(answeredEarlierWrite)) {
    const isAnswered = wait.lastWrite === 'accepted' || (wait.lastWrite === 'sent' && shown.some(isNew));
    return isAnswered ? {} : only('the answer to an earlier write, and the console accepted none from this step');
  }
  requireSettled('brief', wait);
  return { age: 'stale' };
}

export function see(query: Query, goal: Extract<Goal, { kind: 'see' }>, layers: Layers, wait: Wait): Found | NotYet {
  const candidates = findCandidates(query, OBSERVE, layers);
  const elements = candidates.all.map(({ element }) => element);
  if (elements.length === 0) {
    lookThroughLists(query, wait, goal.afterStep !== undefined && wait.lastWrite === 'accepted');
    if (!goal.orSettled) return new NotYet(() => explainAbsence(query, OBSERVE, candidates));
    const busy = whileBusy(layers, wait);
    if (!busy) requireSettled('full', wait);
    return busy ?? { isMissing: true, text: explainAbsence(query, OBSERVE, candidates).found };
  }
  const warning = ignoreUnmatchedContext(query, candidates, wait);
  if (warning instanceof NotYet) return warning;
  const { afterStep } = goal;
  if (!wasNoted(afterStep)) {
    lastInput.answered ||= afterStep !== undefined;
    return { warning, age: ageOf(elements) };
  }
  if (elements.every((element) => wasThereBefore(element, afterStep))) return seeAgain(elements, layers, wait);
  lastInput.answered = true;
  return { age: 'new' };
}

export function expect(
  query: Query,
  goal: Extract<Goal, { kind: 'expect' }>,
  layers: Layers,
  wait: Wait,
): Found | NotYet {
  const candidates = findCandidates(query, OBSERVE, layers);
  const elements = candidates.best.map(({ element }) => element);
  if (elements.length === 0) {
    lookThroughLists(query, wait);
    return new NotYet(() => explainAbsence(query, OBSERVE, candidates));
  }
  const { text, value } = goal;
  const holder = elements.find(
    (element) => (!text || hasText(element, text)) && (value === undefined || valuesOf(element).includes(value)),
  );
  if (!holder) {
    const stateOf = (element: Element): string => {
      if (value !== undefined && element.matches('[type="password"]')) return 'another password';
      return value === undefined
        ? `the text "${clip(textOf(element), 300)}"`
        : `the value "${clip(valuesOf(element)[0] ?? '', 300)}"`;
    };
    return new NotYet(() => ({ code: 'assertion_failed', found: listOf(elements.slice(0, 20).map(stateOf), 3) }));
  }
  const warning = whileBusy(layers, wait) ?? ignoreUnmatchedContext(query, candidates, wait);
  if (warning instanceof NotYet) return warning;
  if (mayBeStale(holder)) requireSettled('brief', wait);
  return { warning, age: ageOf([holder]) };
}

/** A dropdown's text is the choice that it shows, wherever it draws that. So is a code editor's. */
function textOf(element: Element): string {
  return (isDropdown(element) || editorOf(element) ? shownValue(element)?.text : undefined) ?? shownText(element);
}

function hasText(element: Element, text: LiteralText): boolean {
  if (text.value === '') return textOf(element) === '';
  return (rankText(element, text, false) ?? rankContained(textOf(element), text)) !== undefined;
}

/** What it shows, and for a native dropdown also its option's value. A date in segments may be given either way. */
function valuesOf(element: Element): string[] {
  const shown = (shownValue(element) ?? shownValue(fieldIn(element)))?.text ?? shownText(element);
  if (segmentedValue(element) !== undefined) return [shown, fieldValue(element) ?? shownText(element)];
  return element instanceof HTMLSelectElement ? [shown, element.value] : [shown];
}

/** Absence proves little on a page that is still loading. */
export function gone(
  query: Query,
  { list }: Extract<Goal, { kind: 'gone' }>,
  layers: Layers,
  wait: Wait,
): Found | NotYet {
  const isInList = (row: Element): boolean => !list || isSameList(identityOf(listAround(row)), list);
  const { all, ignoredContext } = findCandidates(query, OBSERVE, layers, isInList);
  // What was in a dialog has gone with it; a heading that is missing may only be misspelt.
  const shown = ignoredContext && query.scope?.kind === 'dialog' ? undefined : all[0]?.element;
  if (shown) return new NotYet(() => ({ code: 'assertion_failed', found: `${describeInPlace(shown)} is still shown` }));
  const busy = whileBusy(layers, wait);
  if (busy) return busy;
  lookThroughLists(query, wait);
  requireSettled('loading', wait);
  return {};
}

export function read(query: Query, layers: Layers, wait: Wait): Found | NotYet {
  const picked = whileBusy(layers, wait) ?? pickOne(query, OBSERVE, layers, wait);
  if (picked instanceof NotYet) return picked;
  const { element, warning } = picked;
  const keepsLines = element instanceof HTMLElement && /^(pre|break-spaces)/.test(getComputedStyle(element).whiteSpace);
  const text = shownValue(element)?.text ?? (keepsLines ? (element.textContent ?? '').trim() : shownText(element));
  // What is read is not checked against anything, so a placeholder that is about to be replaced would pass.
  requireSettled(text === '' || mayBeStale(element) ? 'full' : 'loading', wait);
  return { text, warning };
}
