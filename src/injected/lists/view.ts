// The page's side of reading a list: what it shows now, and the moves that show more. Node decides which to make.

import { nextTask } from '../activity/activity.js';
import { Layers } from '../dom/layers.js';
import { roughText, shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { findCandidates } from '../find/candidates.js';
import { clip, nameOfRow } from '../find/describe.js';
import { findShown } from '../find/query.js';
import type { ListMove, ListQuestion, ListRow, ListView, Query } from '../protocol.js';
import { pagerOf, searchBoxesOf } from './controls.js';
import { isSameList, type ListIdentity } from './identity.js';
import { identityOf, shownLists } from './lists.js';
import {
  agreesWithAddress,
  cardsShown,
  cellsOf,
  cellUnder,
  dataRowsOf,
  headerRowsOf,
  headersOf,
  headerText,
  isDataRow,
  listAround,
  piecesOf,
  ROWS,
  TABLES,
} from './tables.js';

/** The text with which each row was last reported, so that a growing list is not read again from its top. */
let reported = new WeakMap<Element, string>();
/** A search with no results may take the table away, and its box must still be found. */
let typed: { box: HTMLInputElement; text: string; list: ListIdentity } | undefined;

/** Whether a list is narrowed by what the runner itself typed. */
export function holdsOwnSearch(): boolean {
  return typed !== undefined && typed.text !== '' && typed.box.isConnected && typed.box.value === typed.text;
}

export function ownSearchBox(): HTMLInputElement | undefined {
  return holdsOwnSearch() ? typed?.box : undefined;
}

export function noteOwnSearch(search: typeof typed): void {
  typed = search;
}

export function listsToRead(query?: Query): ListIdentity[] {
  const place = query && findCandidates(query, { mode: 'observe' }, new Layers()).best[0]?.element;
  const isThere = (list?: Element): boolean => !!list && !!place && (isWithin(list, place) || isWithin(place, list));
  const lists = shownLists();
  const identities = lists.map(identityOf).map((identity, at, all) => ({
    ...identity,
    nth: all.slice(0, at).filter((earlier) => isSameList(earlier, identity)).length,
  }));
  if (query) return identities.filter((_, at) => isThere(lists[at]));
  const isEmptied = typed && holdsOwnSearch() && !findList(typed.list).list;
  return [...identities, ...(typed && isEmptied ? [typed.list] : [])];
}

/** A heading may change with the search, so the only list with these columns will do. */
export function findList(identity: ListIdentity): { list?: Element; lists: Element[] } {
  const lists = shownLists();
  const alike = lists.filter((list) => isSameList({ ...identityOf(list), heading: identity.heading }, identity));
  const list =
    alike.length > 1 ? alike.filter((one) => isSameList(identityOf(one), identity))[identity.nth ?? 0] : alike[0];
  return { list, lists };
}

const drawnRowsOf = (list: Element): readonly Element[] => (list.matches(TABLES) ? queryAll(ROWS, list) : cardsShown());

/** What scrolls the rows. Beside a pager, a page that scrolls as a whole brings no more of them. */
function scrollerOf(list: Element, isPaged: boolean): Element | undefined {
  const row = drawnRowsOf(list).findLast(isRendered) ?? list;
  const page = document.scrollingElement;
  const scrolls = (node: Element): boolean => {
    const surplus = node.scrollHeight - node.clientHeight;
    if (node === page) return !isPaged && surplus > 1;
    // The body's overflow is the page's, unless the root has its own.
    if (node === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
    const { overflowY } = getComputedStyle(node);
    return /auto|scroll/.test(overflowY) ? surplus > 1 : overflowY === 'hidden' && surplus > 2 * row.clientHeight;
  };
  return ancestryOf(row).slice(1).find(scrolls);
}

function recordOf(row: Element, headers: { header: Element; name: string }[]): Record<string, string> {
  if (headers.length === 0) {
    const cells = piecesOf(row).flatMap(cellsOf);
    return Object.fromEntries((cells.length > 0 ? cells : [row]).map((cell, at) => [at + 1, shownText(cell)]));
  }
  const textUnder = (header: Element): string => {
    const cell = cellUnder(header, row);
    return cell ? shownText(cell) : '';
  };
  return Object.fromEntries(headers.map(({ header, name }) => [name, textUnder(header)]));
}

/** The columns that have a heading. One that repeats an earlier heading is numbered. */
function columnsOf(list: Element): { header: Element; name: string }[] {
  const headers = list.matches(TABLES) ? headersOf(list).filter(headerText) : [];
  const names = headers.map(headerText);
  return headers.map((header, at) => {
    const count = names.slice(0, at + 1).filter((name) => name === names[at]).length;
    return { header, name: count > 1 ? `${names[at]} ${count}` : `${names[at]}` };
  });
}

function newRowsOf(list: Element, withCells: boolean): { rows: ListRow[]; hasBlankRows: boolean } {
  const columns = withCells ? columnsOf(list) : [];
  const occurrences = new Map<string, number>();
  const rows: ListRow[] = [];
  let hasBlankRows = false;
  for (const row of drawnRowsOf(list)) {
    const rough = `${row.ariaRowIndex} ${roughText(row)}`;
    const occurrence = (occurrences.get(rough) ?? 0) + 1;
    occurrences.set(rough, occurrence);
    if (reported.get(row) === rough || (list.matches(TABLES) && !isDataRow(row, list))) continue;
    const pieces = piecesOf(row);
    if (pieces[0] !== row) continue;
    const text = pieces.map(shownText).join(' ').trim();
    // A row that waits for its data is drawn blank.
    if (/^(loading\W*)*$/i.test(text)) {
      hasBlankRows = true;
      continue;
    }
    reported.set(row, rough);
    const cells = withCells ? recordOf(row, columns) : undefined;
    rows.push({
      key: row.ariaRowIndex ?? `${occurrence} ${text}`,
      name: clip(nameOfRow(row)),
      agrees: agreesWithAddress(row),
      cells,
    });
  }
  return { rows, hasBlankRows };
}

function statedRowCount(list: Element): number | undefined {
  const count = Number(list.ariaRowCount);
  return count > 0 ? count - Math.max(1, new Set(headerRowsOf(list).map((row) => piecesOf(row)[0])).size) : undefined;
}

const isPaged = (pager: ReturnType<typeof pagerOf>): boolean => pager.next !== undefined || pager.isLast !== undefined;

export function viewList({ list: identity, wanted, isExact, withCells = false, restarts }: ListQuestion): ListView {
  if (restarts) reported = new WeakMap();
  const { list, lists } = findList(identity);
  const isInList = (element: Element): boolean => !isExact || (list !== undefined && listAround(element) === list);
  const pager = list && pagerOf(list, lists);
  const boxes = list ? searchBoxesOf(list, lists) : { all: typed?.box.isConnected ? [typed.box] : [], own: undefined };
  const isOwnText = (box: HTMLInputElement): boolean => box === typed?.box && holdsOwnSearch();
  const drawn = list ? drawnRowsOf(list) : [];
  const layers = new Layers();
  const controls = (['first', 'previous', 'next', 'more'] as const).filter((control) => pager?.[control]);
  return {
    isShown: list !== undefined,
    hasWanted: wanted !== undefined && findShown([wanted]).some(isInList),
    ...(list ? newRowsOf(list, withCells) : { rows: [], hasBlankRows: false }),
    mark: [drawn.length, ...[drawn[0], drawn[1], drawn.at(-1)].map((row) => row && roughText(row))].join('|'),
    controls: boxes.own || holdsOwnSearch() ? [...controls, 'search'] : controls,
    isFirstPage: pager?.isFirst,
    isLastPage: pager?.isLast,
    hasUnknownNext: pager?.hasUnknownNext ?? false,
    total: pager?.total ?? (list && statedRowCount(list)),
    isOpenEnded: list?.ariaRowCount === '-1',
    scrolls: list !== undefined && pager !== undefined && scrollerOf(list, isPaged(pager)) !== undefined,
    searches: boxes.all.flatMap((box) => (box.value.trim() === '' || isOwnText(box) ? [] : [box.value.trim()])),
    holdsOwnSearch: holdsOwnSearch(),
    isCovered: list ? layers.isBehindDialog(list) : layers.topDialog !== undefined,
    isBusy: list !== undefined && closest(list, '[aria-busy="true"]') !== undefined,
  };
}

/** Whether some list may have rows that it does not show now. */
export function mayHoldMore(): boolean {
  const lists = shownLists();
  const mayHold = (list: Element): boolean => {
    const pager = pagerOf(list, lists);
    const total = pager.total ?? statedRowCount(list) ?? 0;
    const ways = [pager.next, pager.previous, pager.first, pager.more];
    if (ways.some(Boolean) || pager.isLast === false || searchBoxesOf(list, lists).own) return true;
    return scrollerOf(list, isPaged(pager)) !== undefined || (list.matches(TABLES) && total > dataRowsOf(list).length);
  };
  return holdsOwnSearch() || lists.some(mayHold);
}

/** Real frames, however long they take: a list hears of a scroll only in a frame. False if they did not come. */
export async function paint(waitMs: number): Promise<boolean> {
  const frame = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(resolve));
  let timer = 0;
  const late = new Promise<boolean>((resolve) => {
    timer = window.setTimeout(resolve, waitMs, false);
  });
  const painted = frame().then(frame).then(nextTask);
  return Promise.race([painted.then(() => true), late]).finally(() => clearTimeout(timer));
}

/** `rows` brings the last drawn row to the top, so that none is skipped. `screen` goes on from there. True if it moved. */
export function scrollList(identity: ListIdentity, move: ListMove): boolean {
  const { list } = findList(identity);
  const scroller = list && scrollerOf(list, false);
  if (!list || !scroller) return false;
  const from = scroller.scrollTop;
  const edge = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  // A virtual list may reuse its rows in any order, but then it has few of them.
  const tops = drawnRowsOf(list)
    .slice(-500)
    .map((row) => row.getBoundingClientRect().top - edge);
  const distance = { top: -from, rows: Math.max(0, ...tops), screen: scroller.clientHeight * 0.8 }[move];
  scroller.scrollTo({ top: from + distance, behavior: 'instant' });
  return Math.abs(scroller.scrollTop - from) >= 1;
}
