// A list's own pager, search box and stated total, known by what they say and where they stand.

import { isDisabledHere } from '../activity/page-signals.js';
import { accessibleName } from '../dom/names.js';
import { findText, roughText, shownText } from '../dom/page-text.js';
import { isSearchBox } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, compareOrder, innermost, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { findShown } from '../find/query.js';
import { settings } from '../settings.js';
import { ROWS, spansTable } from './tables.js';

const BUTTONS = 'button, a, [role="button"], [role="link"], li[tabindex], input[type="button"]';
const DIALOGS = 'dialog, [role="dialog"], [role="alertdialog"]';
const NUMBER = '(\\d[\\d,]*)';
const PAGE_OF = `\\bpage ${NUMBER} ?(?:of|/) ?${NUMBER}`;
const RANGE_OF = `${NUMBER} ?(?:[-–—]|to) ?${NUMBER} (?:of|/) ${NUMBER}`;
const COUNT = `^(?:total:? )?${NUMBER} (?:items?|results?|rows?|records?|entries)$`;
const MORE = /^(load|show|view|see) (\d+ )?more( (items|results|rows|records|entries))?$/i;
const TURNS = {
  first: /^((go to )?(the )?first( page)?|\|<|⏮)$/i,
  previous: /^((go to )?(the )?prev(ious)?( page)?|[‹<←«])$/i,
  next: /^((go to )?(the )?next( page)?|[›>→»])$/i,
};

export interface Pager {
  /** Each is there only while it can be used. */
  first?: Element;
  previous?: Element;
  next?: Element;
  more?: Element;
  /** Undefined where the page does not tell. */
  isFirst?: boolean;
  isLast?: boolean;
  /** There is a Next button that may as well be a wizard's, and so is not clicked. */
  hasUnknownNext: boolean;
  total?: number;
}

const numberOf = (text = ''): number => Number(text.replaceAll(',', ''));

function isInDataRow(element: Element): boolean {
  const row = closest(element, ROWS);
  return row !== undefined && !spansTable(row) && !closest(row, 'tfoot');
}

/** Whether `list` is the nearest of `lists`. Between two, a search box is the next one's, and a pager the last one's. */
function belongsTo(list: Element, lists: Element[], control: Element, stands: 'before' | 'after'): boolean {
  if (closest(control, DIALOGS) !== closest(list, DIALOGS)) return false;
  const holder = ancestryOf(control).find((node) => lists.some((other) => isWithin(other, node)));
  const near = lists.filter((other) => holder && isWithin(other, holder));
  const owner =
    stands === 'before'
      ? (near.find((other) => compareOrder(control, other) < 0) ?? near.at(-1))
      : (near.findLast((other) => compareOrder(other, control) < 0) ?? near[0]);
  return owner === list;
}

/** What a button says, without the arrows beside its words. An icon may be named by the item that holds it. */
function wordsOf(button: Element): string[] {
  const texts = [
    accessibleName(button),
    shownText(button),
    button.getAttribute('title'),
    closest(button, 'li')?.getAttribute('title'),
  ];
  return texts.flatMap((text) =>
    text ? [/\w/.test(text) ? text.replace(/[^\p{L}\d ]/gu, '').trim() : text.trim()] : [],
  );
}

const isUsable = (button: Element): boolean =>
  !isDisabledHere(button) && !closest(button, '.disabled') && getComputedStyle(button).pointerEvents !== 'none';

export function pagerOf(list: Element, lists: Element[]): Pager {
  const isOwn = (element: Element): boolean =>
    !isInDataRow(element) && isRendered(element) && belongsTo(list, lists, element, 'after');
  const stated = (pattern: string): { element?: Element; numbers: number[] } => {
    const element = findText(document.body, { pattern, flags: 'i' }, false).find((match) =>
      isOwn(match.element),
    )?.element;
    const groups = element && new RegExp(pattern, 'i').exec(shownText(element));
    return { element, numbers: groups?.slice(1).map(numberOf) ?? [] };
  };
  const [page, range] = [stated(PAGE_OF), stated(RANGE_OF)];
  const buttons = innermost(queryAll(BUTTONS).filter(isOwn), (button) => button).map((element) => ({
    element,
    words: wordsOf(element),
  }));
  const saying = (pattern: RegExp, among = buttons) =>
    among.filter(({ words }) => words.some((text) => pattern.test(text)));
  const groupsOf = (element: Element): Element[] =>
    ancestryOf(element)
      .slice(1, 5)
      .filter((node) => node !== document.body && (!isWithin(list, node) || node === element.parentElement));
  const inside = (group: Element) => buttons.filter(({ element }) => isWithin(element, group));

  const label = page.element ?? range.element;
  const isPagerGroup = (group: Element): boolean =>
    /pagina|pager|paging/i.test(`${group.localName} ${group.getAttribute('class')} ${group.ariaLabel}`) ||
    (label !== undefined && isWithin(label, group));
  const hasPair = saying(TURNS.previous).length > 0 && saying(TURNS.next).length > 0;
  const isOfPager = ({ element, words }: (typeof buttons)[number]): boolean =>
    words.some((text) => /\bpage\b/i.test(text)) ||
    element.matches('[rel~="next"], [rel~="prev"]') ||
    groupsOf(element).some(isPagerGroup) ||
    ((hasPair || label !== undefined) &&
      !closest(element, `form, ${DIALOGS}`) &&
      words.some((text) => /^[a-z]/i.test(text)));
  const own = buttons.filter(isOfPager);
  // Beside single arrows, the double ones go to the ends.
  const named = (pattern: RegExp): Element | undefined => {
    const found = saying(pattern, own);
    return (found.find(({ words }) => !words.some((text) => /^[«»]$/.test(text))) ?? found[0])?.element;
  };

  const isArrow = ({ element, words }: (typeof buttons)[number]): boolean =>
    words.every((text) => !/\w/.test(text) || /chevron|arrow|caret|^(left|right)$/i.test(text)) &&
    !element.ariaHasPopup;
  const beside = label ? [label, ...groupsOf(label)].map((group) => inside(group).filter(isArrow)) : [];
  const nameless = beside.find(({ length }) => length > 1)?.map(({ element }) => element) ?? [];
  const arrows = nameless.length === 2 ? [undefined, ...nameless] : nameless.length === 4 ? nameless : [];

  const numbered = (number: number) => saying(new RegExp(`^((go to )?page )?${number}$`, 'i'));
  const current = queryAll('[aria-current]:not([aria-current="false"])').find(
    (element) =>
      /^\s*\d+\s*$/.test(roughText(element)) &&
      isOwn(element) &&
      !element.matches('[aria-current="step"], [aria-current="date"]'),
  );
  const at = page.numbers[0] ?? (current && numberOf(roughText(current)));
  const byNumber = (number: number): Element | undefined =>
    numbered(number).find(
      (button) =>
        own.includes(button) || (current && groupsOf(current).some((group) => isWithin(button.element, group))),
    )?.element;

  const { nextPage } = settings.profile;
  const given = nextPage && findShown([nextPage]).find((element) => belongsTo(list, lists, element, 'after'));
  const next = given ?? named(TURNS.next) ?? arrows[2] ?? (at ? byNumber(at + 1) : undefined);
  const previous = named(TURNS.previous) ?? arrows[1] ?? (at ? byNumber(at - 1) : undefined);
  const usable = (button?: Element): Element | undefined => (button && isUsable(button) ? button : undefined);
  const [from, to, total] = range.numbers;
  const place = at ?? from;
  const isFirst = place === undefined ? previous && !isUsable(previous) : place <= 1;
  const saysLast = page.element ? (page.numbers[0] ?? 0) >= (page.numbers[1] ?? 0) : undefined;
  return {
    first: isFirst ? undefined : usable(named(TURNS.first) ?? arrows[0] ?? byNumber(1)),
    previous: isFirst ? undefined : usable(previous),
    next: usable(next),
    more: usable(saying(MORE).find(({ element }) => compareOrder(list, element) < 0)?.element),
    isFirst,
    isLast: saysLast ?? (next && !isUsable(next) ? true : total === undefined ? undefined : (to ?? 0) >= total),
    hasUnknownNext: !next && saying(/^next$/i).some(({ element }) => isUsable(element)),
    total: total ?? stated(COUNT).numbers[0],
  };
}

/** The site's own search stands in its banner or navigation, outside the main part, or above the page's title. */
function searchesSite(box: Element, list: Element): boolean {
  const frame = closest(box, 'header, nav, aside, [role="banner"], [role="navigation"]');
  const main = closest(list, 'main, [role="main"]');
  if (main) return !isWithin(box, main);
  if (frame && !isWithin(list, frame) && !closest(frame, 'section, article')) return true;
  return queryAll('h1').some((title) => compareOrder(box, title) < 0 && compareOrder(title, list) < 0);
}

/** `all` may narrow the list. `own` is the one that the runner may type in. */
export function searchBoxesOf(list: Element, lists: Element[]): { all: HTMLInputElement[]; own?: HTMLInputElement } {
  const { searchBox } = settings.profile;
  const isInput = (element: Element) => element instanceof HTMLInputElement;
  const isOwn = (box: Element): boolean => isRendered(box) && belongsTo(list, lists, box, 'before');
  const given = findShown(searchBox ? [searchBox] : []).flatMap((box) => [box, ...queryAll('input', box)]);
  const found = queryAll('input').filter(
    (box) =>
      (box.matches('[type="search"]') || isSearchBox(box)) && !(closest(box, 'nav, header') && searchesSite(box, list)),
  );
  const all = [...new Set([...given, ...found])].filter(isInput).filter(isOwn);
  const canUse = (box: HTMLInputElement): boolean =>
    !searchesSite(box, list) &&
    !closest(box, ROWS) &&
    !box.matches('[role="combobox"], [aria-haspopup]') &&
    !/\b(site|everything|anything|everywhere|docs|documentation|global)\b/i.test(`${box.placeholder} ${box.ariaLabel}`);
  const editable = all.filter((box) => !box.readOnly && !isDisabledHere(box));
  return { all, own: editable.find((box) => given.includes(box)) ?? editable.findLast(canUse) };
}
