import { rankContained } from '../../../selectors/text-match.js';
import { isWithin } from '../../dom/tree.js';
import { isChoiceInput, isRendered, isTransparent, renderedLabelOf } from '../../dom/visibility.js';
import { engine } from '../engine.js';
import type { ChoiceInput, LocatedElement, LocatorApi, LocatorQuery } from '../protocol.js';
import { translate } from './locator.js';
import { LocatorMatcher } from './locator-matching.js';
import { LocatorSearch, translationFor } from './locator-search.js';

/** Says how a Playwright test would find the element that a step is about to use, or has just seen. */

const SMALLEST_BOX_PX = 4;

/** The dropdown that a step is choosing in, and the inputs that it has had. */
let choice: { control: Element; inputs: ChoiceInput[]; typedIn?: Element } | undefined;

/** An option is gone once it is chosen, so its locator is worked out as the input arrives. */
function noteChoiceInput(event: Event): void {
  const hit = event.composedPath()[0];
  if (!choice || !(hit instanceof Element)) return;
  const option = engine.chosenOption();
  if (event.type === 'beforeinput' && hit !== choice.typedIn) {
    choice.typedIn = hit;
    choice.inputs.push({ kind: 'type', ...new LocatorSearch(hit).toAct(false) });
  } else if (event.type === 'pointerdown' && option && isWithin(hit, option)) {
    choice.typedIn = undefined;
    choice.inputs.push({ kind: 'option', ...new LocatorSearch(option).toAct(true) });
  } else if (event.type === 'pointerdown' && choice.inputs.length === 0) choice.inputs.push({ kind: 'open' });
}

/** A styled checkbox hides its input, and Playwright can then reach it only through the label. */
function handleOf(element: Element): Element {
  if (!isChoiceInput(element)) return element;
  const isDrawn = isRendered(element) && !isTransparent(element) && element.offsetWidth >= SMALLEST_BOX_PX;
  return isDrawn ? element : (renderedLabelOf(element) ?? element);
}

/** The element that takes the input, where the selector names its label or its wrapper. */
function receiverOf(element: Element, use: LocatorQuery['use']): Element {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (use === 'fill' || use === 'value') return engine.fieldIn(element);
  if (use === 'toggle') return handleOf(engine.toggleIn(element));
  if (use === 'choose') return engine.nativeSelectIn(control) ?? control;
  if (use === 'upload') return engine.queryAll('input[type="file"]', element)[0] ?? control;
  return use === 'click' ? handleOf(element) : element;
}

function kindOf(element: Element): LocatedElement['kind'] {
  if (element instanceof HTMLSelectElement) return 'select';
  return element.matches('input, textarea') ? 'field' : 'other';
}

function holds(element: Element, { expectedText, expectedValue }: LocatorQuery): boolean {
  const shown = engine.shownText(element);
  if (expectedText?.value && rankContained(shown, expectedText) === undefined) return false;
  return expectedValue === undefined || [shown, engine.fieldValue(engine.fieldIn(element))].includes(expectedValue);
}

function locate(query: LocatorQuery): LocatedElement | undefined {
  engine.refresh(true);
  const { use } = query;
  if (use === 'gone') {
    const tables = engine.queryAll(engine.TABLES).filter(isRendered);
    const isRow = query.selector.parts.every(({ kind }) => kind === 'row');
    return { kind: 'other', locator: translate(query, translationFor(tables, isRow ? 'whole' : 'contained')) };
  }
  const mode = ['see', 'read', 'value'].includes(use) ? 'observe' : 'act';
  const layers = new engine.Layers();
  // An open dropdown's list has the role of the control that opened it.
  const keep = (each: Element): boolean => use !== 'choose' || !each.matches(engine.POPUPS) || !layers.isInPopup(each);
  const { all, best } = engine.findCandidates(query, { mode, hiddenFileInputs: use === 'upload' }, layers, keep);
  const found = best.find((match) => holds(match.element, query))?.element;
  if (!found) return undefined;
  const element = receiverOf(found, use);
  const search = new LocatorSearch(element, query);
  const kind = kindOf(element);
  if (use === 'see') {
    const seen = search.toSee(all.map((match) => match.element));
    return seen && { kind, ...seen };
  }
  if (use === 'choose') {
    choice = { control: element, inputs: [] };
    for (const type of ['pointerdown', 'beforeinput']) addEventListener(type, noteChoiceInput, true);
  }
  const isShownValue = kind === 'select' && engine.fieldValue(element) !== query.expectedValue;
  if (mode === 'observe')
    return { kind: use === 'value' && kind === 'select' && !isShownValue ? 'field' : kind, ...search.toRead() };
  return { kind, ...search.toAct(use === 'click' || element instanceof HTMLLabelElement) };
}

export const locatorApi: LocatorApi = {
  locate,
  locateFrame(frameId) {
    const owner = engine.owners.get(frameId);
    return owner && new LocatorSearch(owner).toAct(false).locator;
  },
  countDialogs() {
    engine.refresh();
    return new LocatorMatcher().find([{ by: 'role', role: 'dialog' }]).length;
  },
  endChoice() {
    const { control, inputs } = choice ?? {};
    choice = undefined;
    if (!(control instanceof HTMLSelectElement)) return inputs;
    // Of a list that takes several, Playwright's selectOption drops the ones that it is not given.
    return [...control.selectedOptions].map(({ label }) => ({ kind: 'native', label }));
  },
};
