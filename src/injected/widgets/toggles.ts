import { fieldOf } from '../dom/names.js';
import { FORM_SHIMS } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { isChoiceInput } from '../dom/visibility.js';

const STATEFUL = '[aria-checked], [aria-pressed]';
const CHOICE_INPUTS = 'input[type="checkbox"], input[type="radio"]';

/** The checkbox, radio or switch that a label, row or wrapper stands for. */
export function toggleIn(element: Element): Element {
  if (element.matches(`${CHOICE_INPUTS}, ${STATEFUL}`)) return element;
  const labelled = element instanceof HTMLLabelElement && fieldOf(element);
  if (labelled) return labelled;
  const [inputs, stateful] = [queryAll(CHOICE_INPUTS, element), queryAll(STATEFUL, element)];
  const isDrawn = stateful.length > 0 && inputs.every((input) => input.matches(FORM_SHIMS));
  const [only, second] = isDrawn ? stateful : inputs;
  return only && !second ? only : element;
}

/** Undefined for what has no such state; `mixed` is neither on nor off. */
export function isChecked(element: Element): boolean | 'mixed' | undefined {
  // A widget that says its state in ARIA may never set that of its input.
  if (isChoiceInput(element) && !element.ariaChecked) return element.indeterminate ? 'mixed' : element.checked;
  const state = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  if (state === null) return element.matches('[role="checkbox"], [role="radio"], [role="switch"]') ? false : undefined;
  return state === 'mixed' ? state : state === 'true';
}
