import { literal, RANK, rankContained, rankWhole, sieveFor } from '../../selectors/text-match.js';
import type { LiteralText, Selector, SelectorPart } from '../../selectors/types.js';
import { findText, isInSentence, type Match, rankText, roughText, shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, innermost, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { settings } from '../settings.js';

export const TABLES = 'table, [role="table"], [role="grid"], [role="treegrid"]';
export const ROWS = 'tr, [role="row"]';
export const HEADER_CELLS = 'th:not([scope="row"]), [role="columnheader"], thead td';
const NUMBERED_ROWS = '[role="row"][aria-rowindex]:not(tr)';
const CELLS = 'td, th, [role="cell"], [role="gridcell"], [role="rowheader"], [role="columnheader"]';

export type RowPart = Extract<SelectorPart, { kind: 'row' }>;

export function cellsOf(row: Element): Element[] {
  return queryAll(CELLS, row).filter((cell) => closest(cell, ROWS) === row);
}

function isHeaderRow(row: Element): boolean {
  if (closest(row, 'thead')) return true;
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean => cell.matches(HEADER_CELLS);
  const headsRow =
    cells.length > 1 && cells.filter(isHeader).length === 1 && !row.querySelector('[role="columnheader"]');
  return !headsRow && cells.some(isHeader) && cells.every((cell) => isHeader(cell) || roughText(cell).trim() === '');
}

/** By the page's list of numbered rows, which stays the same list until the page changes. */
const rowsByNumber = new WeakMap<readonly Element[], Map<string | null, Element[]>>();

function groupByNumber(rows: readonly Element[]): Map<string | null, Element[]> {
  const groups = new Map<string | null, Element[]>();
  for (const row of rows) groups.set(row.ariaRowIndex, [...(groups.get(row.ariaRowIndex) ?? []), row]);
  return groups;
}

/** A grid with pinned columns draws each row in several pieces. Anything else is its own only piece. */
export function piecesOf(row: Element): Element[] {
  if (!row.ariaRowIndex || !row.matches(NUMBERED_ROWS)) return [row];
  const rows = queryAll(NUMBERED_ROWS);
  const groups = rowsByNumber.get(rows) ?? groupByNumber(rows);
  rowsByNumber.set(rows, groups);
  const table = closest(row, TABLES);
  const isPiece = (piece: Element): boolean =>
    piece === row || (table !== undefined && closest(piece, TABLES) === table && isRendered(piece));
  return groups.get(row.ariaRowIndex)?.filter(isPiece) ?? [row];
}

/** One cell across the table: "No results", an Add button, the head of a group, or another row's details. */
export function spansTable({ childElementCount, firstElementChild }: Element): boolean {
  return childElementCount === 1 && firstElementChild !== null && spanOf(firstElementChild) > 1;
}

export function isDataRow(row: Element, table: Element): boolean {
  return (
    closest(row, TABLES) === table && !closest(row, 'tfoot') && !spansTable(row) && !isHeaderRow(row) && isRendered(row)
  );
}

export function dataRowsOf(table: Element): Element[] {
  return queryAll(ROWS, table).filter((row) => isDataRow(row, table));
}

let isFindingCards = false;
let findShown: (selectors: Selector[]) => Element[] = () => [];

/** Selectors find rows, and the profile names rows by selectors, so the selector engine hands itself in. */
export function findCardsWith(find: typeof findShown): void {
  findShown = find;
}

/** The rows that the profile names, such as cards or tabs. Its selectors may themselves ask for rows. */
export function cardsShown(): Element[] {
  const { rows = [] } = settings.profile;
  if (rows.length === 0 || isFindingCards) return [];
  isFindingCards = true;
  try {
    return [...new Set(findShown(rows))].filter((card) => !(card.matches(ROWS) && closest(card, TABLES)));
  } finally {
    isFindingCards = false;
  }
}

/** The element that stands for a row's list: its table, or the first of the cards. */
export function listAround(row: Element): Element | undefined {
  const cards = cardsShown();
  return cards.some((card) => isWithin(row, card)) ? cards[0] : closest(row, TABLES);
}

function firstRowsOf(table: Element): Element[] {
  const rows = table instanceof HTMLTableElement ? table.rows : queryAll(ROWS, table);
  return [...new Set([rows[0], rows[1], rows[2]].flatMap((row) => (row ? piecesOf(row) : [])))];
}

/** Its header rows. A table whose header stays in place is often two tables, the header's just before the body's. */
export function headerRowsOf(table: Element): Element[] {
  const own = firstRowsOf(table).filter(isHeaderRow);
  if (own.length > 0) return own;
  const before = ancestryOf(table)
    .slice(0, 3)
    .find((node) => node.previousElementSibling)?.previousElementSibling;
  const other = before && (before.matches(TABLES) ? before : queryAll(TABLES, before)[0]);
  const rows = other ? firstRowsOf(other) : [];
  return rows.every(isHeaderRow) ? rows : [];
}

const spanOf = (cell: Element): number =>
  Number(cell.getAttribute('colspan') ?? cell.getAttribute('aria-colspan')) || 1;

/** The header's text without its sort arrows. */
export function headerText(cell: Element): string {
  return shownText(cell)
    .replace(/[\u2190-\u21ff\u25b2-\u25bf\u2b06\u2b07\u2303\u2304]/g, '')
    .trim();
}

export function headersOf(table: Element): Element[] {
  return headerRowsOf(table).flatMap(cellsOf);
}

export function findHeader(table: Element, text: string): Element | undefined {
  const wanted = literal(text);
  const ranked = headersOf(table).flatMap((cell) => {
    const rank = rankWhole(headerText(cell), wanted) ?? rankText(cell, wanted, true);
    return rank === undefined ? [] : [{ cell, rank }];
  });
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.cell;
}

const widthOf = (cells: Element[]): number => cells.reduce((columns, cell) => columns + spanOf(cell), 0);
const hasTallCells = (part: Element): boolean =>
  !!closest(part, 'table')?.querySelector('[rowspan]:not([rowspan="1"])');

/** The row's cell in the header's column: by the number that both give, else by counting. */
export function cellUnder(header: Element, row: Element): Element | undefined {
  const cells = piecesOf(row).flatMap(cellsOf);
  const number = header.getAttribute('aria-colindex');
  if (number && cells.every((cell) => cell.hasAttribute('aria-colindex'))) {
    return cells.find((cell) => cell.getAttribute('aria-colindex') === number);
  }
  const headers = piecesOf(closest(header, ROWS) ?? header).flatMap(cellsOf);
  // A cell that spans rows leaves a gap in those below it, so there only the layout tells.
  if (widthOf(headers) !== widthOf(cells) && [header, row].some(hasTallCells)) {
    const x = header.getBoundingClientRect().left + 1;
    return cells.find((cell) => cell.getBoundingClientRect().left <= x && x < cell.getBoundingClientRect().right);
  }
  const column = widthOf(headers.slice(0, headers.indexOf(header)));
  return cells.find((_, at) => column < widthOf(cells.slice(0, at + 1)));
}

function headerOver(row: Element, text: string | undefined): Element | undefined {
  const table = closest(row, TABLES);
  return table && text ? findHeader(table, text) : undefined;
}

/** The cell that names a row, or the whole row where its table has no name column. */
export function nameHolderOf(row: Element): Element | undefined {
  const header = headerOver(row, settings.profile.nameColumn);
  if (!header) return row;
  return spansTable(row) ? undefined : cellUnder(header, row);
}

/** The best rank of the text inside the cell or row. How deep it is nested makes no difference. */
function rankIn(holder: Element | undefined, text: LiteralText): number | undefined {
  if (!holder) return undefined;
  const isNotice = holder.matches(ROWS) && spansTable(holder);
  const ranks = piecesOf(holder)
    .flatMap((piece) => findText(piece, text, true))
    .flatMap(({ element, rank }) => (isRendered(element) && !(isNotice && isInSentence(element)) ? [rank] : []));
  return ranks.length > 0 ? Math.min(...ranks) : undefined;
}

/** The profile's `row_match`. A column that the selector itself asks about is left to the selector. */
export function agreesWithAddress(row: Element, asked: RowPart['cells'] = []): boolean {
  return (settings.rowMatch ?? []).every(({ column, text }) => {
    const header = spansTable(row) ? undefined : headerOver(row, column);
    if (!header || asked.some((cell) => headerOver(row, cell.column) === header)) return true;
    return rankIn(cellUnder(header, row), text) !== undefined;
  });
}

/** Whether it lies in a row that `row_match` sets aside, such as a namesake's link. */
export function isInOtherRow(element: Element): boolean {
  const row = settings.rowMatch?.length ? closest(element, ROWS) : undefined;
  return row !== undefined && !isHeaderRow(row) && !agreesWithAddress(row);
}

function rankRow(row: Element, { hasText, contains, cells = [] }: RowPart): number | undefined {
  const ranks = cells.map(({ column, text }) => {
    const header = spansTable(row) ? undefined : headerOver(row, column);
    return header && rankIn(cellUnder(header, row), text);
  });
  if (hasText) ranks.push(rankIn(nameHolderOf(row), hasText));
  if (contains) {
    const rank = rankContained(piecesOf(row).map(shownText).join(' '), contains);
    ranks.push(rank === undefined ? undefined : rank % RANK.inner);
  }
  return ranks.every((rank) => rank !== undefined) ? Math.max(0, ...ranks) : undefined;
}

export function findRows(part: RowPart, top?: Element): Match[] {
  const texts = [part.hasText, part.contains, ...(part.cells ?? []).map(({ text }) => text)];
  const sieves = texts.flatMap((text) => (text ? [sieveFor(text)] : []));
  const mightBegin = (piece: Element): boolean => sieves[0]?.(roughText(piece)) ?? true;
  const cards = cardsShown().filter((card) => !card.matches(ROWS) && (!top || (card !== top && isWithin(card, top))));
  const matches = [...queryAll(ROWS, top), ...cards].flatMap((element) => {
    if (!mightBegin(element)) return [];
    const pieces = piecesOf(element);
    const text = pieces.map(roughText).join(' ');
    if (pieces.find(mightBegin) !== element || !sieves.every((mightHold) => mightHold(text))) return [];
    const rank = rankRow(element, part);
    if (rank === undefined || isHeaderRow(element) || !isRendered(element)) return [];
    return agreesWithAddress(element, part.cells) ? [{ element, rank }] : [];
  });
  return innermost(matches, ({ element }) => element);
}
