import { distance } from 'fastest-levenshtein';
import { fold, isLiteral } from '../../../selectors/text-match.js';
import type { SelectorPart } from '../../../selectors/types.js';
import { closest } from '../../dom/tree.js';
import type { Query } from '../../protocol.js';
import { engine } from '../engine.js';
import type { AddressBook } from './addresses.js';
import { findControls } from './controls.js';
import { rowNamesOf, titlesOf } from './places.js';

/** The controls that a query which found none, or several, may have meant. */

const MOST_COMPARED = 500;

export interface Ranked {
  element: Element;
  /** Lower comes first. */
  order: number;
}

/** From 0 to 1. */
function likeness(wanted: string, text: string): number {
  const [a = '', b = ''] = [wanted, text].map((one) => fold(one).toLowerCase().slice(0, 200));
  if (a === '' || b === '') return 0;
  const spelled = 1 - distance(a, b) / Math.max(a.length, b.length);
  const overlaps = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  // Any two texts share a few letters.
  return overlaps ? Math.max(0.7, spelled) : spelled > 0.5 ? spelled : 0;
}

function wordsIn(part: SelectorPart | undefined): string {
  if (part?.kind === 'css') return /(?:=\s*['"]?|#)([^'"\]]+)['"\]]*$/.exec(part.css)?.[1] ?? '';
  const text = part?.kind === 'role' ? (part.name ?? part.text) : part?.kind === 'text' ? part.text : undefined;
  return text && isLiteral(text) ? text.value : '';
}

function rowWantedBy({ selector, scope }: Query): string {
  const row = selector.parts.find((part) => part.kind === 'row');
  const text = scope?.kind === 'row' ? scope.text : (row?.hasText ?? row?.contains ?? row?.cells?.[0]?.text);
  return text?.value ?? '';
}

function rowsLike(name: string): Set<Element> {
  if (name === '') return new Set();
  const rows = engine.queryAll(engine.ROWS);
  const saying = rows.filter(({ textContent }) => textContent?.includes(name)).slice(0, MOST_COMPARED);
  const compared = [...new Set([...saying, ...rows.slice(0, MOST_COMPARED)])];
  const names = compared.map((row) => fold(engine.nameOfRow(row)));
  const nearest = engine.nearMisses(name, names).slice(0, 3);
  return new Set(compared.filter((_, index) => nearest.includes(names[index] ?? '')));
}

export function findNearest(query: Query, book: AddressBook): Ranked[] {
  const { best } = engine.findCandidates(query, { mode: 'act' }, book.layers);
  if (best.length > 1) return best.map(({ element }) => ({ element, order: -10 }));

  const part = query.selector.parts.findLast(({ kind }) => kind !== 'nth');
  const [words, row] = [wordsIn(part), rowWantedBy(query)];
  const place = query.scope && 'label' in query.scope ? query.scope.label : '';
  const matching = new Set(engine.matchSelector(query.selector, { mode: 'act' }).map(({ element }) => element));
  const closestOf = (wanted: string, texts: () => string[]): number =>
    wanted === '' ? 0 : Math.max(0, ...texts().map((text) => likeness(wanted, text)));
  const scoreOf = (element: Element): number => {
    const hasRole = part?.kind === 'role' ? engine.roleOf(element) === part.role : wantsField(part, element);
    const names = (): string[] => [book.nameOf(element), element.id, element.getAttribute('placeholder') ?? ''];
    return (
      2 * (matching.has(element) ? 1 : closestOf(words, names)) +
      2 * closestOf(row, () => rowNamesOf(element)) +
      closestOf(place, () => (hasRole || matching.has(element) ? titlesOf(element) : [])) +
      0.5 * Number(hasRole) -
      Number(book.layers.isBehindDialog(element)) -
      0.2 * Number(closest(element, 'nav, header, [role="navigation"]') !== undefined)
    );
  };
  const { elements } = findControls(rowsLike(row));
  const ranked = elements.slice(0, MOST_COMPARED).map((element) => ({ element, order: -scoreOf(element) }));
  const likely = ranked.filter(({ order }) => order < 0);
  return likely.length > 0 ? likely : ranked;
}

function wantsField(part: SelectorPart | undefined, element: Element): boolean {
  return part?.kind === 'css' && /^(input|select|textarea|button|a)\b/.exec(part.css)?.[0] === element.localName;
}
