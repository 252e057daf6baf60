import type { Scope } from '../../selectors/types.js';
import type { Layers } from '../dom/layers.js';
import type { Match } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, innermost, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { cellUnder, dataRowsOf, findHeader, findRows, piecesOf, ROWS, spansTable, TABLES } from '../lists/tables.js';
import { findTitles, regionsOf } from './regions.js';

/** What a step's context leaves of a selector's matches. */
export interface Narrowed {
  /** The matches in each place that the context names. More than one place is an ambiguity. */
  groups: Match[][];
  /** The context names something in the top layer. Matches outside it are then never used, even if it has none. */
  binding: boolean;
}

function within(matches: Match[], container: Element): Match[] {
  const pieces = piecesOf(container);
  return matches.filter(({ element }) => pieces.some((piece) => isWithin(element, piece)));
}

/** Of regions that lie inside one another, the smallest is meant. */
function smallest(groups: Match[][]): Match[][] {
  const bySize = groups.filter((group) => group.length > 0).sort((a, b) => a.length - b.length);
  return bySize.filter(
    (group, index) => !bySize.slice(0, index).some((smaller) => smaller.every((m) => group.includes(m))),
  );
}

/** Narrows to the places in the top layer. If there are none, those behind a dialog are used, but do not bind. */
function narrowBy(places: Element[], layers: Layers, matchesIn: (place: Element) => Match[]): Narrowed {
  const onTop = places.filter((place) => !layers.isBehindDialog(place));
  return { groups: smallest((onTop.length > 0 ? onTop : places).map(matchesIn)), binding: onTop.length > 0 };
}

function inRegion(title: Element, matches: Match[]): Match[] {
  for (const region of regionsOf(title)) {
    const inside = matches.filter(({ element }) => region(element));
    if (inside.length > 0) return inside;
  }
  return [];
}

function narrowToTable(
  { label, text, row }: Extract<Scope, { kind: 'table' }>,
  matches: Match[],
  layers: Layers,
): Narrowed {
  const tables = queryAll(TABLES).filter(isRendered);
  const outsideRows = (candidates: Match[]): Match[] =>
    candidates.filter(({ element }) => {
      const holder = closest(element, ROWS);
      return !holder || spansTable(holder) || closest(holder, 'tfoot');
    });
  const inTable = (table: Element, header?: Element): Match[] => {
    const dataRow = dataRowsOf(table).at(row === 'first' ? 0 : -1);
    const place = dataRow && header ? cellUnder(header, dataRow) : dataRow;
    const inPlace = place ? within(matches, place) : [];
    return inPlace.length > 0 ? inPlace : outsideRows(within(matches, table));
  };
  const withColumn = tables.filter((table) => findHeader(table, label));
  const byColumn = narrowBy(withColumn, layers, (table) => inTable(table, findHeader(table, label)));
  if (byColumn.binding) return byColumn;
  const asMatches = tables.map((element) => ({ element, rank: 0 }));
  const byTitle = narrowBy(findTitles({ label, text }), layers, (title) => {
    const table = closest(title, 'caption') ? closest(title, TABLES) : inRegion(title, asMatches)[0]?.element;
    const inside = table ? inTable(table) : [];
    return inside.length > 0 ? inside : inRegion(title, outsideRows(matches));
  });
  return byTitle.binding || byColumn.groups.length === 0 ? byTitle : byColumn;
}

const FOOTER_NAME = /(^|[-_])footer$|dialog-?actions/i;
/** A class that says only what the element holds. */
const HOLDER_NAME = /(^|[-_])(has|with|no)[-_]?footer$/i;

function isFooter(element: Element): boolean {
  const names = [element.localName, element.id, ...element.classList];
  const isNamedSo = names.some(
    (name) => (FOOTER_NAME.test(name) || /[a-z]Footer$/.test(name)) && !HOLDER_NAME.test(name),
  );
  return (isNamedSo || element.getAttribute('role') === 'contentinfo') && !closest(element, TABLES);
}

function narrowToFooter(matches: Match[], layers: Layers): Narrowed {
  const isOnTop = (element: Element): boolean => !layers.isBehindDialog(element);
  const inFooter = matches.filter(({ element }) => isOnTop(element) && ancestryOf(element).some(isFooter));
  const hasFooter = (): boolean =>
    queryAll('footer, [role="contentinfo"], [class*="footer" i]', layers.topDialog).some(
      (element) => isFooter(element) && isRendered(element),
    );
  return { groups: smallest([inFooter]), binding: inFooter.length > 0 || hasFooter() };
}

export function narrow(scope: Scope, matches: Match[], layers: Layers): Narrowed {
  switch (scope.kind) {
    case 'region':
      return narrowBy(findTitles(scope), layers, (title) => inRegion(title, matches));
    case 'table':
      return narrowToTable(scope, matches, layers);
    case 'row': {
      const rows = findRows({ kind: 'row', hasText: scope.text });
      const best = rows.filter(({ rank }) => rows.every((other) => rank <= other.rank));
      const places = innermost(best, ({ element }) => element).map(({ element }) => element);
      return { ...narrowBy(places, layers, (row) => within(matches, row)), binding: true };
    }
    case 'footer':
      return narrowToFooter(matches, layers);
    case 'dialog':
      return narrowBy(layers.topDialog ? [layers.topDialog] : [], layers, (dialog) => within(matches, dialog));
  }
}
