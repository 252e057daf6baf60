import { computeAccessibleName } from 'dom-accessibility-api';
import { asWords, RANK, rankContained, rankWhole, roughen, sieveFor } from '../../selectors/text-match.js';
import type { LiteralText } from '../../selectors/types.js';
import { findText, type Match, roughText, shownText } from './page-text.js';
import { FIELDS, findByRole, isDropdown } from './roles.js';
import { queryAll } from './shadow-roots.js';
import { ancestryOf, childrenOf, closest, isWithin, parentOf, referencedBy } from './tree.js';
import { isChoiceInput, isPresent, isRendered } from './visibility.js';

const NAMING_ATTRIBUTES = ['aria-label', 'placeholder', 'aria-placeholder', 'name', 'title', 'alt', 'value'];
/** What a name's rank grows by, for each weaker source of it. */
const WEAKER = 2;
const MOST_NAMED_SLOWLY = 50;
const FARTHEST_LABEL = 8;
const LABELS_AND_FIELDS = `label, ${FIELDS}, [aria-haspopup="listbox"]`;

/** `withGenerated` takes in the text of `::before` and `::after`, as Chrome does. That is often only an icon or a star. */
export function accessibleName(element: Element, withGenerated = false): string {
  // A label that is itself hidden, such as a closed tooltip, counts with all that is hidden inside it.
  const isHidden = (label: Element): boolean => label.ariaHidden === 'true' || !isRendered(label);
  const hidden = !isRendered(element) || referencedBy(element, 'aria-labelledby').some(isHidden);
  return computeAccessibleName(element, {
    computedStyleSupportsPseudoElements: withGenerated,
    hidden,
  });
}

/** The field that a label with no valid `for` stands before. */
function fieldAfter(label: Element): Element | undefined {
  let node: Element | null = label;
  for (let climbed = 0; node && climbed < FARTHEST_LABEL; climbed++) {
    const parent: Element | null = parentOf(node);
    const siblings = parent ? childrenOf(parent) : [];
    for (const sibling of siblings.slice(siblings.indexOf(node) + 1)) {
      const next = [sibling, ...queryAll(LABELS_AND_FIELDS, sibling)].find(
        (element) => element.matches(LABELS_AND_FIELDS) && isPresent(element) && !isFieldWrapper(element),
      );
      if (next) return next.localName === 'label' ? undefined : next;
    }
    if (siblings.slice(0, siblings.indexOf(node)).some((sibling) => queryAll(FIELDS, sibling).length > 0)) break;
    node = parent;
  }
  return undefined;
}

/** The checkbox or radio that a label with no valid `for` follows, where its group ends in a label too. */
function choiceBefore(label: Element): Element | undefined {
  const group = [...(label.parentElement?.children ?? [])].filter((part) => part.matches(`label, ${FIELDS}`));
  const before = group[group.indexOf(label) - 1];
  const followsField = group.at(-1)?.localName === 'label' || !group[group.indexOf(label) + 1]?.matches(FIELDS);
  return before && isChoiceInput(before) && !before.labels?.length && followsField ? before : undefined;
}

/** An element that claims a text field's role for the real one inside it. */
export function isFieldWrapper(element: Element): boolean {
  return element.matches('[role="textbox"]') && queryAll('input, textarea', element).length > 0;
}

/** The dropdown that a widget draws beside or around a field that it keeps only for the form's value. */
function dropdownFor(field: Element): Element | undefined {
  if (!field.matches('select, input[type="text"], input:not([type])') || isDropdown(field)) return undefined;
  if (isRendered(field) && !field.matches('input[aria-hidden="true"]')) return undefined;
  const around = ancestryOf(field).slice(1, 3);
  const beside = [field.nextElementSibling, field.previousElementSibling].flatMap((sibling) =>
    sibling ? [sibling, ...queryAll('[role], [aria-haspopup]', sibling)] : [],
  );
  const isUnlabelled = (node: Element): boolean => !(node as HTMLInputElement).labels?.length;
  return [...around, ...beside].find((node) => isDropdown(node) && isRendered(node) && isUnlabelled(node));
}

export function fieldOf(label: HTMLLabelElement): Element | undefined {
  if (label.control && !label.control.shadowRoot)
    return (isRendered(label) && dropdownFor(label.control)) || label.control;
  const named = label.control ?? referencedBy(label, 'for')[0];
  if (named) return named.matches(FIELDS) ? named : (queryAll(FIELDS, named)[0] ?? label.control ?? undefined);
  const field = isRendered(label)
    ? (queryAll(FIELDS, label)[0] ?? choiceBefore(label) ?? fieldAfter(label))
    : undefined;
  return field && !(field as HTMLInputElement).labels?.length ? field : undefined;
}

/** Each field's labels, of those that pass the test. */
export function labelsByField(keep: (label: Element) => boolean = () => true): Map<Element, Element[]> {
  const labels = new Map<Element, Element[]>();
  for (const label of queryAll('label').filter(keep)) {
    const field = label instanceof HTMLLabelElement && fieldOf(label);
    if (field) labels.set(field, [...(labels.get(field) ?? []), label]);
  }
  return labels;
}

/** What it may be called by, from the strongest source to the weakest. */
export function namesOf(element: Element, labels: Element[]): string[][] {
  const attribute = (name: string): string[] => [element.getAttribute(name) ?? ''];
  return [
    [accessibleName(element), ...labels.map(shownText), accessibleName(element, true)],
    [...attribute('placeholder'), ...attribute('aria-placeholder')],
    attribute('name'),
  ];
}

function rankName(element: Element, labels: Element[], wanted: LiteralText, whole: boolean): number | undefined {
  const [strongest = [], ...weaker] = namesOf(element, labels);
  // A dropdown is often labelled by its caption and by its own value.
  const captions = referencedBy(element, 'aria-labelledby').filter((source) => !isWithin(source, element));
  const inLabels = [
    ...labels,
    ...(element.matches(FIELDS) ? captions : isDropdown(element) ? [...captions, element] : [element]),
  ]
    .flatMap((label) => findText(label, wanted, true))
    .map(({ rank }) => rank);
  const ranksOf = (names: string[]): number[] => names.flatMap((name) => rankWhole(name, wanted) ?? []);
  for (const [tier, ranks] of [ranksOf(strongest), inLabels, ...weaker.map(ranksOf)].entries()) {
    if (ranks.length > 0) return tier * WEAKER + Math.min(...ranks);
  }
  // Whole words only: a field named Namespace does not show that one named Name is there.
  const isContained = !whole && strongest.some((name) => rankContained(name, asWords(wanted)) !== undefined);
  return isContained ? 2 * WEAKER + RANK.contained : undefined;
}

export function findByName(role: string, wanted: LiteralText, whole: boolean, top?: Element): Match[] {
  const mightHold = sieveFor(wanted);
  const labels = labelsByField((label) => mightHold(roughText(label)) || label.hasAttribute('aria-label'));
  const mightMatch = (element: Element): boolean =>
    labels.has(element) ||
    element.hasAttribute('aria-labelledby') ||
    NAMING_ATTRIBUTES.some(
      (name) => element.hasAttribute(name) && mightHold(roughen(element.getAttribute(name) ?? '')),
    ) ||
    mightHold(roughText(element)) ||
    (element.firstElementChild !== null && element.querySelector('[alt], [aria-label], [title]') !== null);
  const ranked = (element: Element): Match[] => {
    const rank = isPresent(element) ? rankName(element, labels.get(element) ?? [], wanted, whole) : undefined;
    return rank === undefined ? [] : [{ element, rank }];
  };
  const likely = findByRole(role, top, mightMatch).flatMap(ranked);
  // A name may also come from a style sheet, from two labels or from the browser, which only the slow way finds.
  const others = likely.length === 0 ? findByRole(role, top) : [];
  const matches = others.length <= MOST_NAMED_SLOWLY ? [...likely, ...others.flatMap(ranked)] : likely;
  // A dropdown may keep a native one of the same name for the form, which it hides from screen readers.
  const isHidden = (element: Element): boolean => closest(element, '[aria-hidden="true"]') !== undefined;
  const hasDrawn = matches.some(({ element, rank }) => rank < 2 * WEAKER && isDropdown(element) && !isHidden(element));
  return hasDrawn ? matches.filter(({ element }) => !(element.matches('select') && isHidden(element))) : matches;
}
