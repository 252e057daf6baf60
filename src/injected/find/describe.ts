import { distance } from 'fastest-levenshtein';
import { collapse, fold, isLiteral, literal } from '../../selectors/text-match.js';
import type { LiteralText, SelectorPart, TextMatcher } from '../../selectors/types.js';
import { accessibleName, labelsByField, namesOf } from '../dom/names.js';
import { findText, shownText } from '../dom/page-text.js';
import { CONTROLS, findByRole, HEADINGS, roleOf } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, compareOrder, isWithin } from '../dom/tree.js';
import { isPresent, isRendered } from '../dom/visibility.js';
import {
  agreesWithAddress,
  cardsShown,
  cellsOf,
  dataRowsOf,
  HEADER_CELLS,
  nameHolderOf,
  ROWS,
  TABLES,
} from '../lists/tables.js';
import { settings } from '../settings.js';
import { leadOf } from './regions.js';

/** Words for people about what is on the page. */

const MOST_LISTED = 8;
const MOST_COMPARED = 500;

/** Secrets are masked before the text is cut, because half of a secret would not be recognised later. */
export function clip(text: string, length = 80): string {
  const masked = settings.secrets.reduce((rest, secret) => rest.replaceAll(collapse(secret), '***'), collapse(text));
  return masked.length > length ? `${masked.slice(0, length).replace(/(?<=\s)\S*$/, '')}…` : masked;
}

export function quote(text: string): string {
  return `"${clip(text)}"`;
}

export function listOf(items: string[], most = MOST_LISTED): string {
  const rest = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + rest;
}

export function describe(element: Element): string {
  const kind = roleOf(element) ?? `<${element.localName}${element.id ? ` id="${element.id}"` : ''}>`;
  const name = (element.matches(CONTROLS) && accessibleName(element)) || shownText(element);
  const words = fold(name || (element.getAttribute('placeholder') ?? ''));
  return words ? `${kind} ${quote(words)}` : kind;
}

export function nameOfRow(row: Element): string {
  const holder = nameHolderOf(row) ?? row;
  return (holder === row ? cellsOf(row).map(shownText).find(Boolean) : undefined) ?? shownText(holder);
}

/** The heading, label or row that tells it from its like. */
function placeOf(element: Element): string | undefined {
  const row = closest(element, ROWS);
  if (row && nameOfRow(row)) return `in the row ${quote(nameOfRow(row))}`;
  for (const node of ancestryOf(element).slice(1)) {
    const isBefore = (title: Element): boolean =>
      compareOrder(title, element) < 0 && !isWithin(element, title) && isRendered(title);
    const headers = queryAll(HEADER_CELLS, node).filter(isBefore);
    if (headers.length > 0) return `in the table of ${listOf(headers.map((header) => quote(fold(shownText(header)))))}`;
    const title = queryAll(`${HEADINGS}, label`, node).findLast(isBefore) ?? leadOf(node);
    const words = node.getAttribute('aria-label') ?? (title && isBefore(title) ? shownText(title) : '');
    if (words) return `under ${quote(fold(words))}`;
  }
  return undefined;
}

export function describeInPlace(element: Element): string {
  return [describe(element), placeOf(element)].filter(Boolean).join(' ');
}

/** The texts that someone may have meant, the closest first. */
export function nearMisses(wanted: string, texts: string[]): string[] {
  const target = fold(wanted).toLowerCase();
  const scored = [...new Set(texts.map(fold))].filter(Boolean).map((text) => {
    const lower = text.toLowerCase();
    const overlaps = lower.includes(target) || (lower.length > 2 && target.includes(lower));
    return { text, overlaps, edits: distance(lower.slice(0, 200), target) };
  });
  return scored
    .filter(({ overlaps, edits }) => overlaps || edits <= Math.max(1, target.length / 3))
    .sort((a, b) => Number(b.overlaps) - Number(a.overlaps) || a.edits - b.edits)
    .map(({ text }) => text);
}

function elementsSaying(wanted: LiteralText): Element[] {
  const matches = document.body ? findText(document.body, literal(wanted.value), false) : [];
  return matches.map(({ element }) => element).filter(isRendered);
}

export function rowMisses(wanted: LiteralText): string {
  const saying = elementsSaying(wanted).flatMap((element) => closest(element, ROWS) ?? []);
  const rows = [...queryAll(TABLES).filter(isRendered).flatMap(dataRowsOf), ...cardsShown()];
  if (saying.some((row) => nameOfRow(row) === wanted.value && !agreesWithAddress(row))) {
    const needed = (settings.rowMatch ?? []).map(({ column, text }) => `${quote(text.value)} under ${column}`);
    return `A row has that name, but not ${needed.join(' and ')}, which the profile's row_match asks for`;
  }
  const names = [...saying, ...rows].slice(0, MOST_COMPARED).map(nameOfRow);
  const similar = nearMisses(wanted.value, names);
  if (similar.length > 0) return `Similar rows: ${listOf(similar.map(quote))}`;
  const listed = [...new Set(names)].slice(0, MOST_LISTED);
  const rest = rows.length > MOST_LISTED ? ` and ${rows.length - listed.length} more` : '';
  return rows.length > 0 ? `The rows are ${listOf(listed.map(quote))}${rest}` : 'The page shows no rows';
}

function textMisses(wanted: TextMatcher | undefined, others: string[]): string | undefined {
  if (!wanted || !isLiteral(wanted)) return undefined;
  const similar = nearMisses(wanted.value, [
    ...others,
    ...elementsSaying(wanted).slice(0, MOST_COMPARED).map(shownText),
  ]);
  return similar.length > 0 ? `Near misses: ${listOf(similar.map(quote))}` : undefined;
}

/** What the page has that is like the part that matched nothing. */
export function missesOf(part: SelectorPart, top?: Element): string | undefined {
  const shown = (elements: readonly Element[]): Element[] => elements.slice(0, MOST_COMPARED).filter(isPresent);
  if (part.kind === 'text') return textMisses(part.text, shown(queryAll(CONTROLS, top)).map(shownText));
  if (part.kind === 'row') {
    const wanted = part.hasText ?? part.contains ?? part.cells?.[0]?.text;
    return wanted && rowMisses(wanted);
  }
  if (part.kind !== 'role') return undefined;
  const labels = labelsByField();
  const names = shown(findByRole(part.role, top)).map((element) =>
    part.name
      ? (namesOf(element, labels.get(element) ?? [])
          .flat()
          .find(Boolean) ?? '')
      : shownText(element),
  );
  const others = [...new Set(names.map(fold))].filter(Boolean);
  const all = others.length > 0 ? `Of that role there are ${listOf(others.map(quote))}` : undefined;
  return textMisses(part.name ?? part.text, names) ?? all;
}
