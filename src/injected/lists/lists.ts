// Evidence for the conditions about lists.

import { NotYet } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { findText, shownText } from '../dom/page-text.js';
import { HEADINGS, isSearchBox } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { closest, compareOrder } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe } from '../find/describe.js';
import type { Found, ListState, SeenList } from '../protocol.js';
import { settings } from '../settings.js';
import { cardsShown, dataRowsOf, findRows, headersOf, headerText, listAround, ROWS, TABLES } from './tables.js';

const OVERLAYS = 'dialog, [role="dialog"], [role="alertdialog"], [role="alert"], [role="status"]';
const EMPTY_LIST = {
  // The name of a kind may be long, as in "No HTTP Load Balancers added yet".
  pattern: '^(no (\\S+ ){0,8}yet|no (\\S+ ){0,3}(found|available|data|items|results|records)|0 items)\\b',
  flags: 'i',
};

/** The query is left out, since it holds the page number and the sort order. `/admin` and `/admin#/` are one place. */
function placeNow(): string {
  const route = location.hash.replace(/\?.*/, '').replace(/^#!?/, '');
  return `${location.origin}${location.pathname.replace(/\/+$/, '')}#${route.replace(/\/+$/, '')}`;
}

/** A title often counts the rows, and is the same title with any count. */
const titleText = (title: Element): string =>
  shownText(title)
    .replace(/[\d\s()]+/g, ' ')
    .trim();

function titlesBefore(table: Element | undefined, css: string): Element[] {
  const isBefore = (title: Element): boolean => !table || compareOrder(title, table) < 0;
  return queryAll(css).filter((title) => isBefore(title) && !closest(title, OVERLAYS) && isRendered(title));
}

/** What tells one list from another at the same place: its columns, its heading and the tab that is chosen. */
export function identityOf(table: Element | undefined): Omit<SeenList, 'rows'> {
  const heading = titlesBefore(table, HEADINGS).at(-1);
  return {
    place: placeNow(),
    columns: table?.matches(TABLES) ? headersOf(table).map(headerText).join('|') : '',
    heading: heading ? titleText(heading) : '',
    tab: titlesBefore(table, '[role="tab"][aria-selected="true"]').map(titleText).join('|'),
  };
}

function showsEmptyList(): boolean {
  return (
    document.body !== null && findText(document.body, EMPTY_LIST, false).some(({ element }) => isRendered(element))
  );
}

const isListTable = (table: Element): boolean =>
  isRendered(table) && !closest(table, OVERLAYS) && !table.querySelector('td input[type="text"], td input:not([type])');

/** The lists on the page, each with the watched rows that it has. */
export function findLists(): SeenList[] {
  const sighted = settings.watchedRows.flatMap((text) =>
    findRows({ kind: 'row', hasText: text }).map(({ element }) => ({
      name: text.value,
      table: listAround(element),
    })),
  );
  const tables = new Set([
    ...queryAll(TABLES).filter(isListTable),
    ...cardsShown().slice(0, 1),
    ...sighted.map(({ table }) => table),
  ]);
  return [...tables].map((table) => ({
    ...identityOf(table),
    rows: sighted.filter((row) => row.table === table).map(({ name }) => name),
  }));
}

/** The lists that can be read. Of a table whose header is a table of its own, that is the body. */
export function shownLists(): Element[] {
  const tables = queryAll(TABLES).filter(
    (table) =>
      isRendered(table) && (isListTable(table) || closest(table, 'dialog, [role="dialog"]') || !closest(table, 'form')),
  );
  const outer = tables.filter((table) => !(table.parentElement && closest(table.parentElement, ROWS)));
  const isHeaderOf = (table: Element, other: Element): boolean =>
    other !== table && headersOf(other).some((header) => closest(header, TABLES) === table);
  const holds = (table: Element, other: Element): boolean => other !== table && table.contains(other);
  const bodies = outer.filter((table) => !outer.some((other) => isHeaderOf(table, other) || holds(table, other)));
  const layers = new Layers();
  const all = [...bodies, ...cardsShown().slice(0, 1)].sort(compareOrder);
  return all.some((list) => !layers.isBehindDialog(list)) ? all.filter((list) => !layers.isBehindDialog(list)) : all;
}

export function listState(): ListState {
  const tables = queryAll(TABLES).filter(isRendered);
  const lists = findLists();
  const searchBoxes = queryAll('input').filter(
    (input) =>
      (input.matches('[type="search"]') || isSearchBox(input)) && isRendered(input) && !closest(input, 'nav, header'),
  );
  return {
    ...identityOf(undefined),
    headings: titlesBefore(undefined, HEADINGS).map(titleText),
    lists,
    isEmptyList: lists.length === 0 && showsEmptyList(),
    hasRows: tables.some((table) => dataRowsOf(table).length > 0) || cardsShown().length > 0,
    searches: searchBoxes.map((input) => (input as HTMLInputElement).value),
    covered: new Layers().topDialog !== undefined,
  };
}

/** A form with no dialog around it is told from a list's own filter by having several fields and no rows beside it. */
function findOpenForm(): Element | undefined {
  const fields = 'input:not([type="hidden"], [type="search"], [type="checkbox"], [type="submit"]), textarea';
  const isEditor = (form: Element): boolean =>
    isRendered(form) && !form.matches('[role="search"]') && queryAll(fields, form).some(isRendered);
  const isFloating = (form: Element): boolean => /^(fixed|absolute)$/.test(getComputedStyle(form).position);
  const hasList = queryAll(TABLES).some((table) => isRendered(table) && !closest(table, 'form'));
  return queryAll('form').find(
    (form) => isEditor(form) && (isFloating(form) || (!hasList && queryAll(fields, form).length > 1)),
  );
}

export function seeListPage(layers: Layers): Found | NotYet {
  const cover = layers.topDialog ?? findOpenForm();
  return cover ? new NotYet(() => ({ code: 'assertion_failed', found: `${describe(cover)} is still open` })) : {};
}
