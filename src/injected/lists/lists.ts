import { NotYet } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { queryAll } from '../dom/shadow-roots.js';
import { closest } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe } from '../find/describe.js';
import type { Found, ListState, SeenRow } from '../protocol.js';
import { settings } from '../settings.js';
import { dataRowsOf, findRows, headersOf, headerText, TABLES } from './tables.js';

/** Evidence for the conditions about lists. */

/** The query is left out: it holds the page number and the sort order of the same list. */
const placeNow = (): string => location.origin + location.pathname + location.hash.replace(/\?.*|^#$/, '');
const columnsOf = (table: Element | undefined): string => (table ? headersOf(table).map(headerText).join('|') : '');

export function findWatchedRows(): SeenRow[] {
  return settings.watchedRows.flatMap((text) =>
    findRows({ kind: 'row', hasText: text }).map(({ element }) => ({
      text: text.value,
      place: placeNow(),
      columns: columnsOf(closest(element, TABLES)),
    })),
  );
}

export function listState(): ListState {
  const tables = queryAll(TABLES).filter(isRendered);
  return {
    place: placeNow(),
    columns: tables.map(columnsOf),
    hasRows: tables.some((table) => dataRowsOf(table).length > 0),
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
