import { fold, hasWords } from '../../../selectors/text-match.js';
import { ancestryOf, closest, compareOrder, isWithin } from '../../dom/tree.js';
import { isChoiceInput } from '../../dom/visibility.js';
import { engine } from '../engine.js';

/** The words around a control that may tell it from its like. These are guesses, which the engine then tries. */

const { HEADINGS, ROWS, TABLES, queryAll, shownText } = engine;

const LONGEST_TEXT = 80;
const MOST_TITLES = 5;
/** Such as "3 items", which will soon say something else. */
const COUNTER = /^\d+ \p{Ll}/u;

export const isUsable = (text: string): boolean => hasWords(text) && text.length <= LONGEST_TEXT;

function isOfChoice(title: Element): boolean {
  const control = title instanceof HTMLLabelElement ? title.control : null;
  return (control !== null && isChoiceInput(control)) || closest(title, '[aria-checked]') !== undefined;
}

/** The labels and headings above it, from the nearest outward. */
export function titlesOf(element: Element): string[] {
  const precedes = (title: Element): boolean => compareOrder(title, element) < 0 && !isWithin(element, title);
  const marked = ['label', HEADINGS].flatMap(
    (css) => queryAll(css).findLast((title) => precedes(title) && title.checkVisibility()) ?? [],
  );
  const seen = new Set<Element>();
  const titles = new Set<string>();
  // A checkbox's label heads little but itself, so it is the last resort.
  const ofChoices: string[] = [];
  for (const node of ancestryOf(element).slice(1, -1)) {
    if (titles.size >= MOST_TITLES) break;
    // Inside a table the first words are some row's data.
    if (closest(node, ROWS)) continue;
    const lead = engine.leadOf(node);
    const fresh = [...marked.filter((title) => isWithin(title, node)), ...(lead && !closest(lead, ROWS) ? [lead] : [])];
    const unseen = fresh.filter((title) => !seen.has(title) && precedes(title));
    ofChoices.push(...unseen.filter(isOfChoice).map(shownText));
    const texts = unseen.filter((title) => !isOfChoice(title)).map(shownText);
    for (const title of fresh) seen.add(title);
    for (const text of [node.getAttribute('aria-label') ?? '', ...texts].map(fold)) {
      if (isUsable(text) && !COUNTER.test(text)) titles.add(text);
    }
  }
  return [...titles, ...ofChoices.map(fold).filter(isUsable)];
}

/** The header of its column; in a table's footer or toolbar, the first one that has words. */
export function columnOf(element: Element): string | undefined {
  const [row, table] = [closest(element, ROWS), closest(element, TABLES)];
  const index = row ? engine.cellsOf(row).findIndex((cell) => isWithin(element, cell)) : -1;
  const headers = table ? engine.headersOf(table) : [];
  const header = row ? headers[index] : headers.find((cell) => hasWords(engine.headerText(cell)));
  const text = header && !isWithin(element, header) ? fold(engine.headerText(header)) : '';
  return isUsable(text) ? text : undefined;
}

/** What its row may be called by: the name cell, or the first words in it. */
export function rowNamesOf(element: Element): string[] {
  const row = closest(element, ROWS);
  if (!row) return [];
  const lead = engine.leadOf(row);
  return [...new Set([engine.nameOfRow(row), lead ? shownText(lead) : ''].map(fold))].filter(isUsable);
}

/** Its cells that have a header, for a row whose name another shares. */
export function rowCellsOf(element: Element): { column: string; text: string }[] {
  const row = closest(element, ROWS);
  return (row ? engine.cellsOf(row) : []).flatMap((cell) => {
    const [column, text] = [columnOf(cell), fold(shownText(cell))];
    return column && isUsable(text) ? [{ column, text }] : [];
  });
}
