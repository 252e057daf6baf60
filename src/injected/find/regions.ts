import { hasWords, literal, rankWhole, roughen, sieveFor } from '../../selectors/text-match.js';
import type { LiteralText } from '../../selectors/types.js';
import { findText, roughText, shownText } from '../dom/page-text.js';
import { CONTROLS, FIELDS, HEADINGS, PRESSABLE } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import {
  ancestryOf,
  childNodesOf,
  childrenOf,
  closest,
  compareOrder,
  isWithin,
  parentOf,
  referencedBy,
} from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { HEADER_CELLS } from '../lists/tables.js';

/** The parts of a page that a heading or label names. Consoles seldom mark them up, so they are read off the layout. */

const BOUNDARIES =
  'body, section, fieldset, details, article, dialog, [role="dialog"], [role="region"], [role="group"]';
const TOGGLES = 'summary, [aria-expanded], [data-toggle="collapse"], [data-bs-toggle="collapse"]';

export type Region = (element: Element) => boolean;

function isAccordionButton(element: Element): boolean {
  return (
    element.matches(PRESSABLE) && element.matches(TOGGLES) && !element.matches('[role="combobox"], [aria-haspopup]')
  );
}

/** A link or a tab repeats a section's title without heading it. An accordion's button does head its section. */
function isTitle(element: Element): boolean {
  if (!isRendered(element) || closest(element, `nav, [role="navigation"], ${HEADER_CELLS}`)) return false;
  const control = closest(element, `${PRESSABLE}, [role="combobox"]`);
  if (!control || closest(element, HEADINGS) || control.matches(HEADINGS)) return true;
  return isAccordionButton(control);
}

/** The headings and labels that say exactly this, and the elements that `aria-label` gives this name. */
export function findTitles({ label, text }: { label: string; text?: LiteralText }): Element[] {
  const wanted = text ?? literal(label);
  const mightHold = sieveFor(wanted);
  const written = (document.body ? findText(document.body, wanted, true) : []).filter(({ element }) =>
    isTitle(element),
  );
  const named = queryAll('[aria-label]').flatMap((element) => {
    const name = element.getAttribute('aria-label') ?? '';
    const rank = mightHold(roughen(name)) ? rankWhole(name, wanted) : undefined;
    return rank === undefined || !isRendered(element) || element.matches(PRESSABLE) ? [] : [{ element, rank }];
  });
  const best = Math.min(...[...written, ...named].map(({ rank }) => rank));
  return [...written, ...named].filter(({ rank }) => rank === best).map(({ element }) => element);
}

function levelOf(element: Element): number | undefined {
  const heading = closest(element, HEADINGS);
  if (!heading) return undefined;
  return Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? heading.getAttribute('aria-level') ?? 7);
}

const kindOf = (element: Element): string => `${element.localName}.${element.classList[0] ?? ''}`;
const depthIn = (element: Element, top: Element): number => ancestryOf(element).indexOf(top);

/** The element with the first words in `top`, unless those are a control's. */
export function leadOf(top: Element): Element | undefined {
  const first = (element: Element): Element | undefined => {
    if (!hasWords(roughText(element)) || getComputedStyle(element).display === 'none') return undefined;
    for (const node of childNodesOf(element)) {
      const lead = node instanceof Element ? first(node) : node instanceof Text && hasWords(node.data) && element;
      if (lead) return lead;
    }
    return undefined;
  };
  const lead = first(top);
  const control = lead && closest(lead, `${PRESSABLE}, select, textarea, [role="combobox"]`);
  return control && isWithin(control, top) && !isTitle(lead) ? undefined : lead;
}

function looksAlike(a: Element, b: Element): boolean {
  const [one, other] = [getComputedStyle(a), getComputedStyle(b)];
  return kindOf(a) === kindOf(b) && one.fontSize === other.fontSize && one.fontWeight === other.fontWeight;
}

const holds = (element: Element, css: string): boolean => element.matches(css) || queryAll(css, element).length > 0;

/** A title, and the ancestor of it whose siblings are being judged. */
interface Part {
  title: Element;
  node: Element;
}

/** Whether the sibling's first words stand about as high in it as the title does in its own part. */
const isAsShallow = (lead: Element, sibling: Element, { title, node }: Part): boolean =>
  depthIn(lead, sibling) <= depthIn(title, node) + 1;

/** A label's field ends where the next label, heading or form row begins. */
function endsLabel(lead: Element, sibling: Element, part: Part): boolean {
  const { title, node } = part;
  if (!isAsShallow(lead, sibling, part) && !holds(node, FIELDS)) return false;
  return closest(lead, `label, ${HEADINGS}`) !== undefined || (node !== title && kindOf(sibling) === kindOf(node));
}

/** A title that is plain text ends at a heading, at text that looks like it, or at another block like its own. */
function endsPlainTitle(lead: Element, sibling: Element, part: Part): boolean {
  const { title, node } = part;
  const hasBody = holds(node, 'input:not([type="checkbox"]), select, textarea, [role="combobox"]');
  const isTitleToo = levelOf(lead) !== undefined || (looksAlike(lead, title) && !closest(lead, 'label'));
  if (isTitleToo) return hasBody || isAsShallow(lead, sibling, part);
  const isRepeated = kindOf(sibling) === kindOf(node) && (kindOf(node) !== 'div.' || hasBody);
  return isRepeated && node !== title && shownText(node) !== shownText(title);
}

/** Whether `sibling` is a section of its own, beside the part that holds the title. */
function isRival(sibling: Element, part: Part): boolean {
  const lead = leadOf(sibling);
  if (!lead) return false;
  const level = levelOf(part.title);
  if (level !== undefined) return (levelOf(lead) ?? Number.POSITIVE_INFINITY) <= level;
  return (closest(part.title, 'label') ? endsLabel : endsPlainTitle)(lead, sibling, part);
}

/** The next heading of the same or a higher level, wherever it is nested. */
function endOf(title: Element): Element | undefined {
  const level = levelOf(title);
  if (level === undefined) return undefined;
  return queryAll(HEADINGS).find(
    (heading) => (levelOf(heading) ?? level) <= level && compareOrder(title, heading) < 0 && isRendered(heading),
  );
}

function labelledBy(title: Element): Element[] {
  const label = closest(title, 'label');
  const described = queryAll('[aria-labelledby]').filter((element) =>
    referencedBy(element, 'aria-labelledby').some((source) => isWithin(title, source)),
  );
  const controlled = referencedBy(closest(title, TOGGLES) ?? title, 'aria-controls');
  return [...(label instanceof HTMLLabelElement && label.control ? [label.control] : []), ...described, ...controlled];
}

/** The regions that a title may head, from the smallest outward. None takes in another section. */
export function* regionsOf(title: Element): Generator<Region> {
  const named = labelledBy(title);
  if (named.length > 0) yield (element) => named.some((part) => isWithin(element, part));
  if (title.hasAttribute('aria-label')) {
    yield (element) => isWithin(element, title);
    if (!title.matches(FIELDS)) return;
  }
  const end = endOf(title);
  // A status or a count beside the title, in the same heading or accordion button, begins no section.
  const header = ancestryOf(title).findLast((node) => node.matches(HEADINGS) || isAccordionButton(node));
  for (const node of ancestryOf(title)) {
    const parent = parentOf(node);
    if (!parent || node.matches(BOUNDARIES)) return;
    const siblings = childrenOf(parent);
    const before = siblings.slice(0, siblings.indexOf(node));
    const after = siblings.slice(before.length + 1);
    const isInHeader = header !== undefined && isWithin(parent, header);
    const rivalAt = isInHeader ? -1 : after.findIndex((sibling) => isRival(sibling, { title, node }));
    const isEarlierPart = (sibling: Element): boolean =>
      isRival(sibling, { title, node }) || (holds(sibling, CONTROLS) && leadOf(sibling) !== undefined);
    const headsParent = isInHeader || !before.some(isEarlierPart);
    const parts = [...(headsParent ? before : []), node, ...(rivalAt < 0 ? after : after.slice(0, rivalAt))];
    const isWhole = headsParent && rivalAt < 0;
    yield (element) =>
      ((isWhole && element === parent) || parts.some((part) => isWithin(element, part))) &&
      !(end && compareOrder(end, element) <= 0);
    if (!isWhole) return;
  }
}
