import {
  beginsName,
  collapse,
  continuesName,
  hasWords,
  RANK,
  rankContained,
  rankWhole,
  roughen,
  sieveFor,
} from '../../selectors/text-match.js';
import type { TextMatcher } from '../../selectors/types.js';
import { onContentChange } from '../activity/activity.js';
import { OPTIONS } from './roles.js';
import { isPlainTree, onShadowRoot } from './shadow-roots.js';
import { ancestryOf, childNodesOf, childrenOf, closest, parentOf } from './tree.js';
import { boxOfText } from './visibility.js';

/** What the page says, and which elements say it. */

const SILENT = new Set(['script', 'style', 'template', 'noscript', 'head', 'title', 'desc', 'textarea', 'select']);
const ICON_FONT = /material (icons|symbols)|icon/i;
const HIGHLIGHTS = ['fontWeight', 'backgroundColor', 'textDecorationLine'] as const;
export const BUTTON_INPUTS = 'input[type="submit"], input[type="button"], input[type="reset"]';

/** `null` where it is out of date, and is cheaper to rebuild from its children than to read again. */
const roughTexts = new WeakMap<Element, string | null>();

function forgetText(changed: Element): void {
  for (const element of ancestryOf(changed)) roughTexts.set(element, null);
}
onContentChange(forgetText);
onShadowRoot(forgetText);

/** All of its text, rendered or not, in lower case. Kept until it changes, so that large pages are searched quickly. */
export function roughText(element: Element): string {
  const known = roughTexts.get(element);
  if (typeof known === 'string') return known;
  let text = '';
  if (known === undefined && isPlainTree(element)) text = roughen(element.textContent ?? '');
  else {
    for (const node of childNodesOf(element)) {
      if (node instanceof Element) text += roughText(node);
      else if (node instanceof Text) text += roughen(node.data);
    }
  }
  roughTexts.set(element, text);
  return text;
}

function isSilent(element: Element): boolean {
  return SILENT.has(element.localName) || (element instanceof HTMLElement && element.isContentEditable);
}

/** An icon, which is hidden from screen readers, or words that are only for them. */
function isAside(element: Element, style: CSSStyleDeclaration): boolean {
  return element.ariaHidden === 'true' || (style.position === 'absolute' && style.width === '1px');
}

function gatherText(element: Element, style: CSSStyleDeclaration, asides = true): string {
  const folded = element instanceof HTMLDetailsElement && !element.open;
  const speaks = style.visibility === 'visible' && !folded && !ICON_FONT.test(style.fontFamily.split(',')[0] ?? '');
  let text = '';
  for (const node of childNodesOf(element)) {
    if (node instanceof Text && speaks) text += node.data;
    if (!(node instanceof Element) || SILENT.has(node.localName) || (folded && node.localName !== 'summary')) continue;
    if (isSilent(node) && !isSilent(element)) continue;
    const inner = getComputedStyle(node);
    if (inner.display === 'none' || (!asides && isAside(node, inner))) continue;
    const gap = /^(inline|contents)$/.test(inner.display) && node.localName !== 'br' ? '' : ' ';
    text += gap + gatherText(node, inner, asides) + gap;
  }
  return text;
}

/** The text that a reader sees in it, without what is typed into its fields. */
export function shownText(element: Element): string {
  if (element instanceof HTMLInputElement) return element.matches(BUTTON_INPUTS) ? element.value : '';
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  return element instanceof HTMLTextAreaElement ? '' : collapse(gatherText(element, getComputedStyle(element)));
}

/** Whether two elements are the pieces of one partly highlighted word. A badge has a gap, or begins with a capital. */
function isOneWord(left: Element, right: Element): boolean {
  const [one, other] = [getComputedStyle(left), getComputedStyle(right)];
  const isHighlit =
    HIGHLIGHTS.some((property) => one[property] !== other[property]) || closest(left, OPTIONS) !== undefined;
  if (!isHighlit || one.fontSize !== other.fontSize || !/^[\p{Ll}\d]/u.test(right.textContent ?? '')) return false;
  const touches = Math.abs(boxOfText(right).left - boxOfText(left).right) < 1;
  return touches && ![left, right].some((piece) => piece.matches('a, button, [role], [aria-hidden]'));
}

/** The text that touches an inline element on one side, where it would be read as the same word. */
function textBeside(element: Element, side: 'previousSibling' | 'nextSibling'): string {
  let node: Element | null = element;
  while (node && !node.matches('a, button, label') && getComputedStyle(node).display === 'inline') {
    let beside = node[side];
    while (beside && (beside instanceof Comment || beside.textContent === '')) beside = beside[side];
    if (beside) {
      const text = beside.textContent ?? '';
      if (!(beside instanceof Element)) return text;
      const joint = side === 'nextSibling' ? text[0] : text.at(-1);
      const [left, right] = side === 'nextSibling' ? [node, beside] : [beside, node];
      const isJoined =
        /[-_.]/.test(joint ?? '') || [left, right].some((piece) => piece.matches('mark')) || isOneWord(left, right);
      return isJoined && getComputedStyle(beside).display === 'inline' ? text : '';
    }
    node = parentOf(node);
  }
  return '';
}

/** Whether its text is only a piece of a longer name, as `app` is in `<mark>app</mark>-2`. */
function isPieceOfName(element: Element): boolean {
  const own = element.textContent ?? '';
  return (
    (beginsName(own) && continuesName(textBeside(element, 'nextSibling'))) ||
    (continuesName(own) && beginsName(textBeside(element, 'previousSibling')))
  );
}

/** Whether it stands in a sentence, as the name does in "Nothing matches <b>name</b>". */
export function isInSentence(element: Element): boolean {
  return [...(parentOf(element)?.childNodes ?? [])].some((node) => node instanceof Text && hasWords(node.data));
}

export interface Match {
  element: Element;
  /** See `RANK`. */
  rank: number;
}

/** The innermost elements at or below `top` that say `wanted`: as their whole text, or somewhere in it. */
export function findText(top: Element, wanted: TextMatcher, whole: boolean): Match[] {
  const mightHold = sieveFor(wanted);
  const isName = 'value' in wanted && (whole || wanted.hasParameter || wanted.exact);
  const matches: Match[] = [];
  const visit = (element: Element): void => {
    if (isSilent(element) || !mightHold(roughText(element))) return;
    const style = getComputedStyle(element);
    if (style.display === 'none') return;
    const before = matches.length;
    for (const child of childrenOf(element)) visit(child);
    if (matches.length > before || !spansChildren(element, whole)) return;
    const rank =
      (whole ? rankWhole : rankContained)(gatherText(element, style), wanted) ??
      (element.firstElementChild ? rankWhole(gatherText(element, style, false), wanted) : undefined);
    if (rank !== undefined && !(isName && isPieceOfName(element))) matches.push({ element, rank });
  };
  visit(top);
  return matches;
}

/** A phrase may run over a few elements, but not over a whole page, whose rendered text is slow to work out. */
function spansChildren(element: Element, whole: boolean): boolean {
  if (roughText(element).length < 5000) return true;
  return !whole && [...childNodesOf(element)].some((node) => node instanceof Text && node.data.trim() !== '');
}

/** How well its text, or the whole text of an element inside it, matches. */
export function rankText(element: Element, wanted: TextMatcher, whole: boolean): number | undefined {
  const text = shownText(element);
  const own = rankWhole(text, wanted);
  if (own !== undefined) return own;
  const inner = findText(element, wanted, true).filter((match) => match.element.checkVisibility());
  if (inner.length > 0) return RANK.inner + Math.min(...inner.map(({ rank }) => rank));
  return whole ? undefined : rankContained(text, wanted);
}
