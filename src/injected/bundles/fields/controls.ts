// The controls of a form: one for each thing that a person would call a field, with its label and its value.

import { fold, hasWords } from '../../../selectors/text-match.js';
import { ancestryOf, closest, compareOrder, isWithin, referencedBy } from '../../dom/tree.js';
import { engine } from '../engine.js';
import type { ShownField } from '../protocol.js';
import { type Caption, heads, isInChrome, wordsOf } from './captions.js';

const { FIELDS, ROWS, TABLES, isChecked, isDropdown, isEditable, queryAll, shownText, shownValue } = engine;

const CANDIDATES = `${FIELDS}, [role="listbox"], [role="group"], [aria-haspopup]`;
const NO_FIELDS = 'input:is([type="submit"], [type="button"], [type="reset"], [type="image"])';
const RADIOS = '[type="radio"], [role="radio"]';

export interface Control extends Omit<ShownField, 'handle' | 'sections' | 'options'> {
  element: Element;
  /** The elements that label it. */
  captions: Element[];
  radios?: { label: string; element: Element }[];
}

function isField(element: Element, labels: Map<Element, Element[]>): boolean {
  if (element.matches(NO_FIELDS)) return false;
  if (element.matches('[role="group"]')) return engine.segmentedValue(element) !== undefined;
  if (element.matches('[type="search"]:not([role="combobox"])') || engine.isSearchBox(element))
    return labels.get(element)?.some((label) => !/^\W*(search|filter)\W*$/i.test(shownText(label))) ?? false;
  // With no label, a button that opens something is a menu of actions.
  const isLabelled = labels.has(element) || element.hasAttribute('aria-labelledby');
  return element.matches(`${FIELDS}, [aria-haspopup="listbox"]`) || (isLabelled && isDropdown(element));
}

/** Of a widget and the fields inside it, the one that takes the input. */
function leadOf(parts: [Element, ...Element[]]): Element {
  const [outer] = parts;
  if (outer.matches('[role="group"]') || isChecked(outer) !== undefined) return outer;
  const shown = parts.filter((part) => engine.isPresent(part) && !part.matches('[aria-hidden="true"]'));
  return shown.findLast(isDropdown) ?? shown.findLast(isEditable) ?? outer;
}

function kindOf(element: Element): ShownField['kind'] {
  if (isChecked(element) !== undefined) return 'toggle';
  if (element.matches('[type="file"]')) return 'shown';
  // A text box that opens a calendar takes its date by typing.
  if (isEditable(element) && element.matches('[aria-haspopup="dialog"], [aria-haspopup="grid"]')) return 'text';
  return element instanceof HTMLSelectElement || isDropdown(element) ? 'choice' : 'text';
}

function hidesText(element: Element): boolean {
  if (element.matches('[type="password"], [autocomplete="current-password"]')) return true;
  return /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
}

function columnOf(element: Element): string {
  const [row, table] = [closest(element, ROWS), closest(element, TABLES)];
  if (!row || !table) return '';
  const isAbove = (header: Element): boolean => {
    const cell = engine.cellUnder(header, row);
    return cell !== undefined && isWithin(element, cell);
  };
  const header = engine.headersOf(table).find(isAbove);
  return header ? engine.headerText(header) : '';
}

function controlOf(parts: [Element, ...Element[]], labels: Map<Element, Element[]>, captions: Caption[]): Control {
  const element = leadOf(parts);
  const kind = kindOf(element);
  const all = parts.flatMap((part) => [
    ...(labels.get(part) ?? []),
    ...referencedBy(part, 'aria-labelledby').filter((source) => !isWithin(source, parts[0])),
  ]);
  // A group's caption may point at its first radio button, whose own label is around it or after it.
  const isOfGroup = (label: Element): boolean => !isWithin(element, label) && compareOrder(label, element) < 0;
  const own = element.matches(RADIOS) && !all.every(isOfGroup) ? all.filter((label) => !isOfGroup(label)) : all;
  const caption = captions.findLast((each) => heads(each, element));
  const sources = [
    () => own.map((label) => wordsOf(label, kind === 'choice' ? parts[0] : undefined)).find(hasWords),
    () => [element, ...parts].map((part) => part.getAttribute('aria-label') ?? '').find(hasWords),
    () => (kind === 'toggle' ? shownText(element) : ''),
    () => (closest(element, ROWS) && !(caption && closest(caption.element, ROWS)) ? columnOf(element) : ''),
    () => caption?.label,
    () => element.getAttribute('title') || element.getAttribute('placeholder'),
  ];
  const label = fold(sources.reduce((found, source) => (hasWords(found) ? found : (source() ?? '')), ''));
  const shown = kind === 'toggle' ? undefined : (shownValue(element) ?? { text: shownText(element), items: [] });
  const isMultiple = element instanceof HTMLSelectElement ? element.multiple : undefined;
  const isSecret = hidesText(element);
  // A password never leaves the page.
  const items = isSecret ? (shown?.text ? ['***'] : []) : (shown?.items ?? []);
  const value = isSecret ? items.join() : (shown?.text ?? String(isChecked(element)));
  return { element, captions: own, label, kind, value, items, isSecret, isMultiple };
}

function groupOf(radio: Element, all: Element[]): Element[] {
  const group = closest(radio, '[role="radiogroup"]');
  if (group) return all.filter((other) => closest(other, '[role="radiogroup"]') === group);
  if (!(radio instanceof HTMLInputElement) || !radio.name) return [radio];
  return all.filter(
    (other) => other instanceof HTMLInputElement && other.name === radio.name && other.form === radio.form,
  );
}

/** Radio buttons under one caption are one field, whose value is the label of the one that is on. */
function withRadioGroups(controls: Control[], captions: Caption[]): Control[] {
  const radios = controls.map(({ element }) => element).filter((element) => element.matches(RADIOS));
  const optionCaptions = new Set(controls.flatMap((each) => (radios.includes(each.element) ? each.captions : [])));
  const titles = captions.filter(({ element }) => !optionCaptions.has(element));
  return controls.flatMap((control) => {
    if (!radios.includes(control.element)) return control;
    const group = groupOf(control.element, radios);
    const members = controls.filter(({ element }) => group.includes(element));
    const [first = control.element] = group;
    const box = ancestryOf(first).find((node) => group.every((radio) => isWithin(radio, node))) ?? first;
    const named = closest(box, '[role="radiogroup"], [role="group"]') ?? box;
    const before = captions[captions.findIndex(({ element }) => members[0]?.captions.includes(element)) - 1];
    const holdsOthers = (node: Element): boolean =>
      controls.some(({ element }) => !group.includes(element) && isWithin(element, node));
    const near = ancestryOf(box).filter((node, climbed) => climbed < 3 || !holdsOthers(node));
    const isBeside = before && titles.includes(before) && near.some((node) => isWithin(before.element, node));
    const title =
      referencedBy(named, 'aria-labelledby')[0] ??
      (
        titles.findLast((each) => heads(each, first)) ??
        (isBeside && isUnclaimed(before, controls) ? before : undefined)
      )?.element;
    const label = fold(named.getAttribute('aria-label') || (title ? wordsOf(title) : ''));
    if (!hasWords(label)) return control;
    if (control.element !== first) return [];
    const value = members.find((member) => member.value === 'true')?.label ?? '';
    const all = [...members.flatMap((member) => member.captions), ...(title ? [title] : [])];
    return { ...control, captions: all, label, kind: 'radio', value, items: [], radios: members };
  });
}

function isUnclaimed(caption: Caption, controls: Control[]): boolean {
  return !controls.some(({ element, captions }) => captions.includes(caption.element) || heads(caption, element));
}

export function findControls(root: Element, captions: Caption[]): Control[] {
  const labels = engine.labelsByField();
  const widgets = new Map<Element, [Element, ...Element[]]>();
  for (const element of [root, ...queryAll(CANDIDATES, root)]) {
    if (!element.matches(CANDIDATES) || !isField(element, labels) || isInChrome(element, root)) continue;
    const outer = ancestryOf(element).find((node) => widgets.has(node));
    if (outer) widgets.get(outer)?.push(element);
    else if (engine.isPresent(element) && !element.matches('[aria-hidden="true"]')) widgets.set(element, [element]);
  }
  const controls = [...widgets.values()].map((parts) => controlOf(parts, labels, captions));
  return withRadioGroups(controls, captions);
}
