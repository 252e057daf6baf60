import { asWords, fold, literal, RANK, rankContained, rankWhole } from '../../selectors/text-match.js';
import { Aim } from '../act/aim.js';
import { readyClick } from '../act/click.js';
import { activity, isNew, nextFrame, noteInput, timersPending } from '../activity/activity.js';
import { checkPage, findSpinner } from '../activity/page-signals.js';
import { NotYet, refresh, watch } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { findText, shownText } from '../dom/page-text.js';
import { isEditable } from '../dom/roles.js';
import { ancestryOf, closest, focusedElement, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, listOf, quote } from '../find/describe.js';
import { lastInput, requireSettled } from '../find/pick.js';
import type { Outcome, Point, Wait } from '../protocol.js';
import { settings } from '../settings.js';
import { fieldIn, fieldValue, readyTyping } from './fields.js';
import { isNamespaced } from './native-select.js';
import {
  controlNow,
  displayOf,
  dropdown,
  explainMissing,
  matchOptions,
  noteOffered,
  passOnTo,
  shownOptions,
} from './options.js';

/** A custom dropdown or typeahead, from its opening to the proof that it took the choice. */

/** Reading every option of a long list is kept for when the wanted one is missing. */
const FEW_OPTIONS = 100;
const CLOSING_MS = 400;

/** `allowPrefix` is for when the whole list has been seen: only then is `namespace/value` known to be the only one. */
export function waitForOption(value: string, allowPrefix: boolean, wait: Wait): Promise<Outcome> {
  const aim = new Aim(wait.announces);
  const refind = (): Element | undefined => {
    const [only, second] = matchOptions(value, allowPrefix);
    return second ? undefined : only?.element;
  };
  return watch(wait, () => {
    const layers = checkPage();
    const matches = matchOptions(value, allowPrefix);
    const [match] = matches;
    // A list of several choices may leave out those that are made.
    if (!match) return allowPrefix && dropdown.hadChip ? {} : new NotYet(() => explainMissing(value));
    const rivals =
      match.rank === RANK.contained ? [...dropdown.offered].filter((text) => isNamespaced(text, value)) : [];
    if (matches.length > 1 || rivals.length > 1) {
      const texts = rivals.length > 1 ? rivals : matches.map(({ element }) => shownText(element));
      return new NotYet(() => ({ code: 'ambiguous', found: `several options match: ${listOf(texts.map(quote))}` }));
    }
    if (match.rank > RANK.whole) requireSettled('brief', wait);
    dropdown.chosen = match.element;
    noteOffered(FEW_OPTIONS);
    // In a list of several choices, a second click would take the choice back.
    return isChosen(match.element) ? {} : readyClick(match.element, refind, aim, layers);
  });
}

/** `aria-selected` alone may mark no more than the option that the keys are on. */
function isChosen(option: Element): boolean {
  if (option.matches('[aria-multiselectable="true"] [aria-selected="true"], [aria-checked="true"]')) return true;
  return dropdown.hadChip === true && closest(option, '[aria-selected]')?.ariaSelected === 'true';
}

/** A list is often drawn a frame or two after its data has come. */
const DRAWING_MS = 50;
const notShown = new NotYet(() => ({ code: 'option_not_found', found: 'no such option' }));

export async function awaitOption(value: string, waitMs: number, isFetching = false): Promise<boolean> {
  let workedAt = performance.now();
  const outcome = await watch({ waitMs, explain: false }, () => {
    if (matchOptions(value, false).length > 0) return { open: true };
    if (isFetching || timersPending(settings.limits.bringing) || findSpinner(new Layers()))
      workedAt = performance.now();
    return performance.now() - workedAt < DRAWING_MS ? notShown : {};
  });
  return outcome.status === 'done' && outcome.open === true;
}

export async function awaitAnyOption(waitMs: number): Promise<boolean> {
  const outcome = await watch({ waitMs, explain: false }, () => (shownOptions().length > 0 ? {} : notShown));
  return outcome.status === 'done';
}

function scrollerOfOptions(): Element | undefined {
  const [option] = shownOptions();
  const line = option
    ? ancestryOf(option).filter((node) => !isWithin(dropdown.control, node) || node === dropdown.control)
    : [];
  const overflowing = line.filter((node) => node.scrollHeight > node.clientHeight + 1);
  // A list that draws its own scroll bar hides the browser's.
  const hidesBar = (node: Element): boolean =>
    getComputedStyle(node).overflowY === 'hidden' && node.scrollHeight > 1.5 * node.clientHeight;
  return overflowing.find((node) => /auto|scroll/.test(getComputedStyle(node).overflowY)) ?? overflowing.find(hidesBar);
}

/** Scrolls through a list that renders only what is in view, or loads more at its end. */
export async function scanOptions(
  value: string,
  waitMs: number,
): Promise<{ found: boolean; count: number; grew: boolean; isWhole: boolean }> {
  const endsAt = performance.now() + waitMs;
  const known = dropdown.offered.size;
  refresh();
  const scroller = scrollerOfOptions();
  const isFound = (): boolean => matchOptions(value, false).length > 0;
  const showsPrefixed = (): boolean => matchOptions(value, true).length > 0;
  let prefixedAt: number | undefined;
  for (let top = 0; ; top += Math.max(1, 0.9 * (scroller?.clientHeight ?? 0))) {
    if (scroller) await scrollList(scroller, top);
    noteOffered();
    if (showsPrefixed()) prefixedAt ??= top;
    if (!scroller || isFound() || top + scroller.clientHeight >= scroller.scrollHeight || performance.now() > endsAt)
      break;
  }
  const grew = scroller !== undefined && dropdown.offered.size > known;
  if (scroller && !isFound() && !grew && prefixedAt !== undefined) await scrollList(scroller, prefixedAt);
  const needsNoTyping = !grew && (prefixedAt !== undefined || dropdown.hadChip === true);
  return {
    found: isFound() || needsNoTyping,
    count: dropdown.offered.size,
    grew,
    isWhole: !scroller || performance.now() <= endsAt,
  };
}

/** Scrolls the list, and gives it one or two animation frames to draw its options. */
async function scrollList(scroller: Element, top: number): Promise<void> {
  const [before, version] = [scroller.scrollTop, activity.version];
  scroller.scrollTo({ top, behavior: 'instant' });
  if (scroller.scrollTop === before) return;
  await nextFrame();
  refresh();
  if (activity.version === version) await nextFrame();
  refresh();
}

/** `next` asks for the field that has the focus after a choice, as a label's value does after its key. */
export async function beginFilter(next: boolean, waitMs: number): Promise<{ ready: boolean; before: string }> {
  const outcome = await watch({ waitMs, explain: false }, () => {
    const control = controlNow();
    const focused = focusedElement();
    const isTypable = (field: Element | null | undefined): field is Element =>
      !!field && isEditable(field) && !field.matches('[readonly]') && isRendered(field);
    const isOwn = isTypable(focused) && (next || isNew(focused) || new Layers().isInPopup(focused));
    const field = isOwn ? focused : next ? undefined : control && fieldIn(control);
    const isStillOnKey = next && dropdown.chosen?.isConnected && isRendered(dropdown.chosen) && field === control;
    if (!isTypable(field) || isStillOnKey) return new NotYet(() => ({ code: 'not_editable', found: 'no field' }));
    if (next) passOnTo(field);
    noteInput();
    readyTyping(field);
    return { text: fieldValue(field) };
  });
  return { ready: outcome.status === 'done', before: (outcome.status === 'done' && outcome.text) || '' };
}

/** A dropdown that goes on showing another of its options has not taken the choice. */
export function confirmChoice(value: string, wait: Wait): Promise<Outcome> {
  return watch(wait, () => {
    checkPage();
    const control = controlNow();
    const { chosen } = dropdown;
    const display = control && isRendered(control) ? displayOf(control) : value;
    const isMarked = chosen?.matches('[aria-selected="true"], [aria-checked="true"]') === true;
    const showsValue = rankContained(display, asWords(literal(value))) !== undefined;
    const isOther = (text: string): boolean =>
      text === fold(display) && !isNamespaced(text, value) && rankWhole(text, literal(value)) === undefined;
    const showsOther = [...dropdown.offered].some(isOther);
    if (!showsOther && (showsValue || isMarked)) return {};
    requireSettled('loading', wait);
    const isIgnored = chosen?.isConnected && isRendered(chosen) && activity.changedAt < (activity.inputAt ?? 0);
    if (control && (showsOther || isIgnored)) {
      return new NotYet(() => ({
        code: 'value_not_kept',
        found: `${describe(control)} still shows ${quote(display)}`,
      }));
    }
    const isShownNearby = ancestryOf(control ?? document.body)
      .slice(1, 4)
      .some((node) => findText(node, literal(value), false).length > 0);
    return isShownNearby
      ? {}
      : { warning: `the option ${quote(value)} was clicked, but its dropdown does not show it` };
  });
}

/** Closes it by taking the focus away; where that is not enough, gives the point for a click on it. */
export async function closeDropdown(): Promise<Point | undefined> {
  const focused = focusedElement();
  if (focused instanceof HTMLElement) focused.blur();
  const isOpen = (): boolean => shownOptions().some((option) => !isWithin(option, dropdown.control));
  // A click on a list that is closing would open it again.
  await watch({ waitMs: CLOSING_MS, explain: false }, () => (isOpen() ? notShown : {}));
  const aim = new Aim();
  const outcome = await watch({ waitMs: 0, explain: false }, () => {
    const control = controlNow();
    return control && isOpen() && lastInput.element ? readyClick(control, controlNow, aim, new Layers()) : {};
  });
  return outcome.status === 'done' ? outcome.point : undefined;
}
