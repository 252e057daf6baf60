import {
  hasWords,
  isLiteral,
  namesControl,
  RANK,
  rankContained,
  rankWhole,
  sieveFor,
} from '../../selectors/text-match.js';
import type { LiteralText, Selector, SelectorPart, TextMatcher } from '../../selectors/types.js';
import { FailWait } from '../activity/retry.js';
import { accessibleName, findByName, isFieldWrapper } from '../dom/names.js';
import { BUTTON_INPUTS, findText, type Match, rankText, roughText, shownText } from '../dom/page-text.js';
import { CONTROLS, findByRole, isDropdown, isSearchBox, POPUP_OPENER, PRESSABLE } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, compareOrder, isWithin } from '../dom/tree.js';
import { isChoiceInput, isPresent, isRendered, isTransparent } from '../dom/visibility.js';
import { findCardsWith, findRows, isInOtherRow, piecesOf } from '../lists/tables.js';
import type { Mode } from '../protocol.js';

/** The elements that a selector names. */

type RolePart = Extract<SelectorPart, { kind: 'role' }>;

const TEXT_OWNERS = `${PRESSABLE}, label, [onclick], [role="checkbox"], [role="radio"], [role="switch"], [role="combobox"]`;
const STAND_INS: Record<string, string[]> = {
  textbox: ['spinbutton'],
  spinbutton: ['textbox'],
  checkbox: ['switch'],
  switch: ['checkbox'],
};
/** Roles that stand in only for a control that the selector names. A combobox is a text box to one who types in it. */
const NAMED_STAND_INS: Record<string, string[]> = {
  textbox: ['searchbox', 'combobox'],
  listbox: [POPUP_OPENER],
  combobox: [POPUP_OPENER],
};

/** The bundle that reads fields by label puts its own `find` here. */
export const fieldFinder = { find: (_handle: string): Element[] => [] };

const unranked = (element: Element): Match => ({ element, rank: RANK.whole });

function byText(wanted: TextMatcher, whole: boolean, top?: Element): Match[] {
  const root = top ?? document.body;
  const inButtons = queryAll(BUTTON_INPUTS, top).flatMap((element) => {
    const rank = (whole ? rankWhole : rankContained)(shownText(element), wanted);
    return rank === undefined ? [] : [{ element, rank }];
  });
  return [...(root ? findText(root, wanted, whole) : []), ...inButtons]
    .filter(({ element }) => isRendered(element))
    .map((match) => {
      const owner = closest(match.element, TEXT_OWNERS);
      // A handler on a whole table or page does not make it the thing that the text names.
      const isOwner = owner && (!top || isWithin(owner, top)) && (owner.matches(CONTROLS) || !holdsControls(owner));
      return isOwner ? { element: owner, rank: rankText(owner, wanted, whole) ?? match.rank } : match;
    });
}

function holdsControls(element: Element): boolean {
  return element.localName !== 'label' && (element.childElementCount > 3 || queryAll(CONTROLS, element).length > 0);
}

function byRoleAndText(role: string, wanted: TextMatcher, whole: boolean, top?: Element): Match[] {
  const mightHold = sieveFor(wanted);
  const isWordless = (element: Element): boolean => !hasWords(roughText(element));
  const mightMatch = (element: Element): boolean =>
    mightHold(roughText(element)) || element.hasAttribute('aria-label') || isWordless(element);
  return findByRole(role, top, mightMatch).flatMap((element) => {
    let rank = rankText(element, wanted, whole);
    // An icon button or a checkbox has no text but its name.
    if (rank === undefined && !hasWords(shownText(element))) {
      const named = rankWhole(accessibleName(element), wanted);
      rank = named === undefined ? undefined : RANK.inner + named;
    }
    return rank !== undefined && isPresent(element) ? [{ element, rank }] : [];
  });
}

function byOneRole({ text, name }: RolePart, role: string, whole: boolean, top?: Element): Match[] {
  if (name) {
    const named = findByName(role, name, whole, top);
    return text ? named.filter(({ element }) => rankText(element, text, whole) !== undefined) : named;
  }
  if (text) return byRoleAndText(role, text, isLiteral(text) && (whole || namesControl(role, text)), top);
  return findByRole(role, top)
    .filter(
      (element) => isPresent(element) && !(role === 'textbox' && (isSearchBox(element) || isFieldWrapper(element))),
    )
    .map(unranked);
}

function byXPath(xpath: string, top?: Element): Element[] {
  const relative = top && xpath.startsWith('/') ? `.${xpath}` : xpath;
  const result = document.evaluate(relative, top ?? document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

export interface QueryOptions {
  mode: Mode;
  /** Tries the roles that stand in for the last part's. */
  standIns?: boolean;
  /** A file input is nearly always hidden behind a button. */
  hiddenFileInputs?: boolean;
  /** Of the matches before an `nth`, those that it counts through, in their order. */
  counted?(matches: Match[]): Match[];
}

function matchPart(part: SelectorPart, options: QueryOptions, isLast: boolean, top?: Element): Match[] {
  const whole = options.mode === 'act';
  const counts = (element: Element): boolean =>
    isPresent(element) || (options.hiddenFileInputs === true && element.matches('input[type="file"]'));
  switch (part.kind) {
    case 'text':
      return byText(part.text, whole && isLiteral(part.text), top);
    case 'role': {
      const named = (part.name && NAMED_STAND_INS[part.role]) || [];
      const roles = isLast && options.standIns ? [...(STAND_INS[part.role] ?? []), ...named] : [part.role];
      return roles.flatMap((role) => byOneRole(part, role, whole, top));
    }
    case 'row':
      return findRows(part, top);
    case 'css':
      return queryAll(part.css, top).filter(counts).map(unranked);
    case 'xpath':
      return byXPath(part.xpath, top).filter(counts).map(unranked);
    case 'field':
      return fieldFinder.find(part.handle).filter(counts).map(unranked);
    case 'nth':
      return [];
  }
}

/** The object's name, where a part finds an element by it. */
export function nameIn(part: SelectorPart): LiteralText | undefined {
  const text = part.kind === 'text' ? part.text : part.kind === 'role' ? (part.text ?? part.name) : undefined;
  return text && isLiteral(text) && text.hasParameter ? text : undefined;
}

/** One match per element, with its best rank. */
function distinct(matches: Match[]): Match[] {
  const ranks = new Map<Element, number>();
  for (const { element, rank } of matches) ranks.set(element, Math.min(rank, ranks.get(element) ?? rank));
  return [...ranks].map(([element, rank]) => ({ element, rank }));
}

/** Of rows that differ only in letter case, the exact one is meant, whatever it holds. */
function bestRows(rows: Match[]): Match[] {
  return rows.some(({ rank }) => rank === RANK.whole) ? rows.filter(({ rank }) => rank === RANK.whole) : rows;
}

export function matchParts(parts: SelectorPart[], options: QueryOptions): Match[] {
  let matches: (Match | undefined)[] = [undefined];
  for (const [index, part] of parts.entries()) {
    if (part.kind === 'nth') {
      const all = matches.filter((match) => match !== undefined);
      // Only text comes in two runs: the page's, then that of its button inputs.
      if (parts[index - 1]?.kind === 'text') all.sort((a, b) => compareOrder(a.element, b.element));
      matches = (options.counted?.(all) ?? all).slice(part.index, part.index + 1 || undefined);
      continue;
    }
    const isLast = parts.slice(index + 1).every(({ kind }) => kind === 'nth');
    const inner = matches.flatMap((outer) =>
      (outer ? piecesOf(outer.element) : [undefined])
        .flatMap((top) => matchPart(part, options, isLast, top))
        .filter(({ element }) => outer || !(nameIn(part) && isInOtherRow(element)))
        .map(({ element, rank }) => ({ element, rank: rank + (outer?.rank ?? 0) })),
    );
    matches = part.kind === 'row' ? bestRows(distinct(inner)) : distinct(inner);
  }
  const found = matches.filter((match) => match !== undefined);
  return options.mode === 'act' ? found : found.filter(({ element }) => !hasFadedOut(element));
}

/** A transparent message is not shown. A transparent control may be, since some appear only on hover. */
function hasFadedOut(element: Element): boolean {
  if (!isTransparent(element)) return false;
  if (!element.matches(CONTROLS)) return true;
  // A dropdown may hide its input and draw the choice in the box around it.
  if (element.matches('input') && isDropdown(element) && !isTransparent(ancestryOf(element)[2] ?? element))
    return false;
  return !isChoiceInput(element) && getComputedStyle(element).pointerEvents === 'none';
}

export function matchSelector({ parts, source }: Selector, options: QueryOptions): Match[] {
  try {
    return matchParts(parts, options);
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof TypeError) || !/valid|node set/.test(error.message))
      throw error;
    throw new FailWait({ code: 'invalid_selector', found: `the browser cannot read ${source} as CSS or XPath` });
  }
}

/** What any of a profile's selectors shows. */
export function findShown(selectors: Selector[]): Element[] {
  return selectors.flatMap((selector) => matchSelector(selector, { mode: 'observe' }).map(({ element }) => element));
}

findCardsWith(findShown);
