import { fold, hasWords, literal, RANK, rankWhole, sieveFor } from '../../selectors/text-match.js';
import type { Refind } from '../act/click.js';
import { isNew, wasTouched } from '../activity/activity.js';
import { Layers } from '../dom/layers.js';
import { findText, isInSentence, type Match, rankText, roughText, shownText } from '../dom/page-text.js';
import { FIELDS, FORM_SHIMS, OPTIONS } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import {
  ancestryOf,
  childNodesOf,
  childrenOf,
  closest,
  elementAt,
  innermost,
  isWithin,
  referencedBy,
} from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { clip, listOf, nearMisses, quote } from '../find/describe.js';
import type { Problem } from '../protocol.js';
import { fieldIn, fieldValue, holdsTyping } from './fields.js';
import { isNamespaced } from './native-select.js';
import { shownValue } from './shown-value.js';
import { isChecked, toggleIn } from './toggles.js';

/** The custom dropdown that a step works on: what it shows, and which options are its own. */

interface Dropdown {
  control: Element;
  refind: Refind;
  /** What was on the page before it opened, and so belongs to something else. */
  foreignOptions: Set<Element>;
  /** Every option that it has shown. */
  offered: Set<string>;
  chosen?: Element;
  chosenText?: string;
  /** The wanted value stood in its box before it opened, as a chip or a caption does. */
  hadChip?: boolean;
  /** What it showed before it opened, and whether the wanted value was one of a list there. */
  before?: { text: string; listsValue: boolean };
}

/** How far from its control a list is looked for, where nothing ties the two together. */
const LIST_GAP_PX = 16;
const TALLEST_WIDGET_PX = 120;

export let dropdown: Dropdown;

export const controlNow = (): Element | undefined =>
  dropdown.control.isConnected ? dropdown.control : dropdown.refind();

function listsOf(control: Element): Element[] {
  const holders = [...new Set([control, fieldIn(control)])];
  return holders.flatMap((holder) => [...referencedBy(holder, 'aria-controls'), ...referencedBy(holder, 'aria-owns')]);
}

function ownOptions(control: Element): Element[] {
  return [control, ...listsOf(control)].flatMap((list) => queryAll(OPTIONS, list)).filter(isRendered);
}

/** As `shownValue`, for a control that a step takes for a dropdown though it may not say so. */
export function displayOf(control: Element): string {
  return (
    shownValue(control)?.text ??
    (fieldValue(fieldIn(control)) ||
      (ownOptions(control).some((option) => isWithin(option, control)) ? '' : shownText(control)))
  );
}

/** What it shows, taken apart at commas too. A piece may be only part of one choice, as in "Paris, Texas". */
export function listedChoices(control: Element): string[] {
  const items = shownValue(control)?.items ?? [displayOf(control)];
  return [...new Set([...items, ...items.flatMap((item) => item.split(/\s*,\s*/))])].filter(Boolean);
}

/** `aria-selected` alone may mark only the option that the keys are on, so it counts where the box lists it too. */
export function isTicked(option: Element, isListed: () => boolean): boolean {
  const marked = closest(option, `${OPTIONS}, [aria-selected]`) ?? option;
  const tick = isChecked(toggleIn(marked));
  if (tick === true || marked.ariaSelected !== 'true') return tick === true;
  return isListed() || (tick === undefined && closest(marked, '[aria-multiselectable="true"]') !== undefined);
}

/** Notes what it shows before it is opened or typed in, since a click on a chosen value may take the choice back. */
export function noteShown(control: Element, value: string): void {
  const listsValue = listedChoices(control).some((item) => rankWhole(item, literal(value)) === RANK.whole);
  const isItem = shownValue(control)?.items.includes(value) === true && !holdsTyping(fieldIn(control));
  dropdown.before = { text: displayOf(control), listsValue: listsValue && !holdsTyping(fieldIn(control)) };
  dropdown.hadChip = isItem || showsChip(control, value);
}

export function showsChoice(control: Element, value: string): boolean {
  const text = displayOf(control).replace(/[\u25b2-\u25bf\u2303\u2304\u00d7]/g, '');
  return rankWhole(text, literal(value)) === RANK.whole && !holdsTyping(fieldIn(control));
}

export function showsChip(control: Element, value: string): boolean {
  const isWidget = (node: Element): boolean =>
    !node.matches('body, form, tr, [role="row"]') &&
    node.getBoundingClientRect().height <= TALLEST_WIDGET_PX &&
    queryAll(`label, ${FIELDS}`, node).every((part) => isWithin(part, control) || part.matches(FORM_SHIMS));
  const line = ancestryOf(control).slice(0, 4);
  const outside = line.findIndex((node) => !isWidget(node));
  const widget = (outside < 0 ? line : line.slice(0, outside)).at(-1);
  if (!widget || fieldValue(fieldIn(control))) return false;
  return findText(widget, literal(value), true).some(
    ({ element, rank }) => rank === RANK.whole && isRendered(element) && !closest(element, OPTIONS),
  );
}

/** A list that is fading out would take a click on its control for one outside, and close again. */
export function isLastListClosing(): boolean {
  const option = dropdown?.chosen;
  if (!option?.isConnected || dropdown.control.ariaExpanded !== 'false') return false;
  const willEnd = ({ playState, effect }: Animation): boolean =>
    playState === 'running' && effect?.getComputedTiming().endTime !== Number.POSITIVE_INFINITY;
  return ancestryOf(option).some((node) => node.getAnimations().some(willEnd));
}

/** True where its options are shown already, so that a click would close it. */
export function beginDropdown(control: Element, refind: Refind, wasJustClicked = false): boolean {
  const shown = queryAll(OPTIONS).filter(isRendered);
  const isOpen =
    ownOptions(control).length > 0 ||
    control.getAttribute('aria-expanded') === 'true' ||
    (wasJustClicked && shown.some(isNew));
  dropdown = {
    control,
    refind,
    foreignOptions: new Set(isOpen ? shown.filter((option) => !isNew(option) && closest(option, 'nav')) : shown),
    offered: new Set(),
  };
  return isOpen;
}

/** Goes on in the field that a choice gave the focus to. */
export function passOnTo(field: Element): void {
  dropdown = { control: field, refind: () => undefined, foreignOptions: dropdown.foreignOptions, offered: new Set() };
}

/** Rendered or not. */
function optionsByRole(): Element[] {
  const control = controlNow();
  const lists = control ? [control, ...listsOf(control)].filter((list) => queryAll(OPTIONS, list).length > 0) : [];
  const options =
    lists.length > 0
      ? lists.flatMap((list) => queryAll(OPTIONS, list))
      : queryAll(OPTIONS).filter((option) => !dropdown.foreignOptions.has(option));
  return [...new Set(options)];
}

/** What the opening has laid over the page, just below or above the control. */
function floatingList(control: Element): Element | undefined {
  const { left, width, top, bottom } = control.getBoundingClientRect();
  const floats = (node: Element): boolean =>
    !isWithin(control, node) && /^(absolute|fixed)$/.test(getComputedStyle(node).position);
  const beside = [bottom + LIST_GAP_PX, top - LIST_GAP_PX].flatMap(
    (y) => elementAt(left + Math.min(width / 2, LIST_GAP_PX), y) ?? [],
  );
  // The list that it names may be an empty one for screen readers, inside the one that is drawn.
  return [...beside, ...(control.ariaExpanded === 'true' ? listsOf(control) : [])]
    .flatMap((hit) => ancestryOf(hit).findLast(floats) ?? [])
    .find((list) => wasTouched(list) && queryAll(OPTIONS, list).every((option) => !isRendered(option)));
}

function linesOfText(element: Element): Element[] {
  if (!hasWords(roughText(element)) || !isRendered(element)) return [];
  const children = childrenOf(element);
  const isLine =
    [...childNodesOf(element)].some((node) => node instanceof Text && hasWords(node.data)) ||
    children.every((child) => getComputedStyle(child).display === 'inline');
  return isLine ? [element] : children.flatMap(linesOfText);
}

/** In a list with no roles, each line of text is taken for an option. */
export function shownOptions(keep: (option: Element) => boolean = () => true): Element[] {
  const options = optionsByRole();
  if (options.some(isRendered)) return options.filter((option) => keep(option) && isRendered(option));
  const control = controlNow();
  const list = control && floatingList(control);
  const lines = list ? linesOfText(list) : [];
  // A single new line is more likely "Loading" or "Nothing matches" than an option.
  return lines.filter((line) => (lines.length > 1 || !isNew(line)) && keep(line));
}

/** Where no list can be found, any text that appeared when the dropdown opened may be an option. */
function newTexts(value: string): Match[] {
  const isOffered = ({ element }: Match): boolean =>
    isNew(element) &&
    isRendered(element) &&
    !isInSentence(element) &&
    !isWithin(element, dropdown.control) &&
    !closest(element, 'tr, [role="row"], label');
  return findText(document.body, literal(value), true).filter(isOffered);
}

export function matchOptions(value: string, allowPrefix: boolean): Match[] {
  const mightHold = sieveFor(literal(value));
  const options = shownOptions((option) => mightHold(roughText(option)));
  const ranked = options.flatMap((element) => {
    const text = shownText(element);
    if (isNamespaced(text, value) && !text.includes(' ')) return allowPrefix ? [{ element, rank: RANK.contained }] : [];
    const rank = rankText(element, literal(value), true);
    return rank === undefined ? [] : [{ element, rank }];
  });
  const matches = ranked.length > 0 || optionsByRole().some(isRendered) ? ranked : newTexts(value);
  const best = Math.min(...matches.map(({ rank }) => rank));
  return innermost(
    matches.filter(({ rank }) => rank === best),
    ({ element }) => element,
  );
}

export function noteOffered(atMost = Number.POSITIVE_INFINITY): void {
  let left = atMost;
  for (const option of shownOptions(() => left-- > 0)) dropdown.offered.add(fold(shownText(option)));
}

export function explainMissing(value: string): Problem {
  noteOffered();
  const offered = [...new Set([...nearMisses(value, [...dropdown.offered]), ...dropdown.offered])].filter(Boolean);
  const words = shownText(new Layers().all.find(({ isDialog }) => !isDialog)?.element ?? document.head);
  const none = words ? `The list says ${quote(words)}` : 'It showed no options';
  return {
    code: 'option_not_found',
    candidates: offered.slice(0, 30).map((text) => clip(text)),
    found: `no such option. ${offered.length > 0 ? `The options are ${listOf(offered.map(quote), 30)}` : none}`,
  };
}
