// The captions of a view, and the text that stands after each. Consoles seldom mark these up, so the layout is read.

import { collapse, fold, hasWords } from '../../../selectors/text-match.js';
import { ancestryOf, childNodesOf, childrenOf, closest, isWithin, parentOf } from '../../dom/tree.js';
import { engine } from '../engine.js';

const { FIELDS, HEADINGS, ROWS, TABLES, cellsOf, isRendered, queryAll, shownText } = engine;

const LONGEST_CAPTION = 80;
const MARKED = 'label, legend, dt, [role="term"]';
const CAPTION_CLASS = /(^|[-_])(label|key|term)$/i;
const BUTTONS = 'button, [role="button"], [role="tab"]';
export const CHROME = `nav, [role="navigation"], [role="banner"], [role="toolbar"], [role="tablist"], ${engine.POPUPS}`;
/** A link that offers to change a value is no part of it. */
const OFFER = /^(add|edit|configure|view)\b/i;

export interface Caption {
  element: Element;
  label: string;
  /** What follows it, up to the next caption. */
  after: Node[];
}

const elementsOf = (nodes: Node[]): Element[] => nodes.filter((node) => node instanceof Element);

export function heads({ after }: Caption, element: Element): boolean {
  return elementsOf(after).some((part) => isWithin(element, part));
}

/** Words that are only for screen readers, or that are hidden from them, such as a switch's "On". */
function isAside(element: Element): boolean {
  const { position, width } = getComputedStyle(element);
  return element.ariaHidden === 'true' || (position === 'absolute' && width === '1px');
}

/** Its text without that of its buttons and asides, nor of `except`. */
export function wordsOf(node: Node, except?: Element): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (node === except || node.matches(BUTTONS) || getComputedStyle(node).display === 'none') return '';
  const text = shownText(node);
  if (isAside(node) && !node.matches(MARKED)) return '';
  if (node.matches('a') && OFFER.test(text)) return '';
  if (node.matches(TABLES)) return engine.dataRowsOf(node).map(rowText).filter(Boolean).join(', ');
  if (node.matches('ul, ol')) return joined(childrenOf(node), ', ');
  const isApart = (part: Element): boolean =>
    part === except || part.matches(`${BUTTONS}, a, ul, ol, ${TABLES}`) || isAside(part);
  const isMixed = queryAll('*', node).some(isApart);
  return isMixed ? joined([...childNodesOf(node)], ' ', except) : text;
}

function joined(nodes: Node[], joint: string, except?: Element): string {
  return nodes
    .map((node) => collapse(wordsOf(node, except)))
    .filter(Boolean)
    .join(joint);
}

/** A cell that only numbers the row is left out. */
function rowText(row: Element, index: number): string {
  const texts = cellsOf(row).map((cell) => wordsOf(cell));
  const [first, ...rest] = texts.filter(Boolean);
  return (first === String(index + 1) && rest.length > 0 ? rest : [first, ...rest]).join(' ');
}

export function valueAfter({ element, after }: Caption): string {
  const text = joined(after, element.matches('dt') ? ', ' : ' ').replace(/^: /, '');
  // A dash stands for no value.
  return /^[-–—]{1,2}$/.test(text) ? '' : text;
}

const hasOwnWords = (element: Element): boolean =>
  [...childNodesOf(element)].some((node) => node instanceof Text && hasWords(node.data));

/** The two parts of a row such as `<div><span>Port</span><span>80</span></div>`. */
function halvesOf(row: Element): [Element, Element] | undefined {
  const [first, second, third] = childrenOf(row);
  if (!first || !second || third || hasOwnWords(row) || first.childElementCount > 1) return undefined;
  return [first, second];
}

/** Unmarked pairs are known by coming one after another, with the first half of each in a style of its own. */
function beginsRepeatedPair(element: Element): boolean {
  const row = parentOf(element);
  const [first, second] = (row && halvesOf(row)) ?? [];
  if (!row || first !== element || !second) return false;
  const isAlike = (other: Element | null): boolean =>
    other?.localName === row.localName && other.className === row.className && halvesOf(other) !== undefined;
  if (![row.previousElementSibling, row.nextElementSibling].some(isAlike)) return false;
  const [one, other] = [getComputedStyle(first), getComputedStyle(second)];
  const isApart = (['fontWeight', 'color', 'fontSize'] as const).some((property) => one[property] !== other[property]);
  return isApart || first.className !== second.className;
}

function firstCellsOfPairs(root: Element): Element[] {
  return [root, ...queryAll(TABLES, root)].flatMap((table) => {
    if (!table.matches(TABLES)) return [];
    const rows = engine
      .dataRowsOf(table)
      .map(cellsOf)
      .filter((cells) => cells.length > 1);
    return rows.every((cells) => cells.length === 2) ? rows.flatMap((cells) => cells.slice(0, 1)) : [];
  });
}

function isUnmarkedCaption(element: Element): boolean {
  const isLikely =
    (hasOwnWords(element) && /:\s*$/.test(element.textContent ?? '')) ||
    [...element.classList].some((name) => CAPTION_CLASS.test(name)) ||
    beginsRepeatedPair(element);
  if (!isLikely || closest(element, `${MARKED}, ${BUTTONS}, a, ${FIELDS}, ${HEADINGS}, ${ROWS}, pre`)) return false;
  return queryAll(`${MARKED}, ${BUTTONS}, a, ${FIELDS}, ${HEADINGS}`, element).length === 0;
}

function nodesAfter(caption: Element, root: Element, holders: Set<Element>): Node[] {
  const endsValue = (node: Node): boolean =>
    node instanceof Element && (holders.has(node) || node.matches(`${HEADINGS}, hr, footer`));
  const text = shownText(caption);
  for (const node of ancestryOf(caption)) {
    const parent = parentOf(node);
    if (node === root || !parent) break;
    const siblings = [...childNodesOf(parent)];
    const later = siblings.slice(siblings.indexOf(node) + 1);
    const end = later.findIndex(endsValue);
    const after = end < 0 ? later : later.slice(0, end);
    const hasField = elementsOf(after).some((part) => part.matches(FIELDS) || queryAll(FIELDS, part).length > 0);
    // A caption may have wrappers of its own, and then its value follows those.
    if (end >= 0 || hasField || shownText(parent) !== text || node.matches('td, th, [role$="cell"]')) return after;
  }
  return [];
}

/** In the order of the page. */
export function findCaptions(root: Element): Caption[] {
  const cells = new Set(firstCellsOfPairs(root));
  const isCaption = (element: Element): boolean =>
    (element.matches(MARKED) || cells.has(element) || isUnmarkedCaption(element)) && !isInChrome(element, root);
  const found = new Map<Element, string>();
  for (const element of queryAll('*', root).filter(isCaption)) {
    if (!isRendered(element) || ancestryOf(element).some((outer) => found.has(outer))) continue;
    const label = fold(wordsOf(element));
    if (hasWords(label) && (label.length <= LONGEST_CAPTION || element.matches(MARKED))) found.set(element, label);
  }
  const holders = new Set([...found.keys()].flatMap(ancestryOf));
  return [...found].map(([element, label]) => ({ element, label, after: nodesAfter(element, root, holders) }));
}

/** In the page's navigation or an open menu, which are no part of the view. */
export function isInChrome(element: Element, root: Element): boolean {
  const chrome = closest(parentOf(element) ?? element, CHROME);
  return chrome !== undefined && !isWithin(root, chrome) && !engine.isDropdown(chrome);
}
