import { ancestryOf, closest, isWithin } from '../../dom/tree.js';
import { isDisabled } from '../../dom/visibility.js';
import { engine } from '../engine.js';
import { actionFor } from '../inspect/controls.js';

/** Which control a person means by the element that their pointer or their key reaches. */

const TOGGLES = 'input[type="checkbox"], input[type="radio"], [role="checkbox"], [role="radio"], [role="switch"]';
const TALLEST_WIDGET_PX = 160;
const WIDGET_LEVELS = 6;

export type Hit =
  /** `ignored` is disabled, or tells of its use by an event of its own, as a native dropdown does. */
  | { kind: 'ignored' }
  /** A `field` takes text or a choice. `plain` gives no sign that it can be clicked. */
  | { kind: 'field' | 'toggle' | 'button' | 'plain'; element: Element };

export const isCombobox = (element: Element): boolean =>
  actionFor(element) === 'select' || element.matches('[aria-haspopup="listbox"]');

export const opensMenu = (element: Element): boolean =>
  element.matches('[aria-haspopup="true"], [aria-haspopup="menu"]');

/** Itself and its near ancestors, for as long as they are no larger than one line of a form. */
export function surroundingsOf(element: Element): Element[] {
  const line = ancestryOf(element).slice(0, WIDGET_LEVELS);
  const end = line.findIndex(
    (node) => node.matches(`body, form, ${engine.ROWS}`) || node.getBoundingClientRect().height > TALLEST_WIDGET_PX,
  );
  return end < 0 ? line : line.slice(0, end);
}

/** A date in segments is one field. */
function wholeFieldOf(field: Element): Element {
  if (!field.matches('[role="spinbutton"], [aria-hidden="true"]')) return field;
  const group = surroundingsOf(field).find((node) => engine.segmentedValue(node) !== undefined && node !== field);
  if (!group) return field;
  const around = closest(group, '[role="group"]') ?? group;
  const whole = engine.segmentedValue(around) === undefined ? group : around;
  const isLabelled = (input: Element): boolean => Boolean((input as HTMLInputElement).labels?.length);
  return engine.queryAll('input[aria-hidden="true"]', whole).find(isLabelled) ?? whole;
}

/** The field in whose drawn box the element lies, such as an arrow, a chip or the box's padding. */
export function fieldAround(element: Element): Element | undefined {
  for (const node of surroundingsOf(element)) {
    const fields = engine
      .queryAll(`${engine.FIELDS}, [aria-haspopup="listbox"]`, node)
      .filter((field) => engine.isRendered(field) && !field.matches(`${TOGGLES}, [aria-hidden="true"]`))
      .map(wholeFieldOf);
    const [only, second] = new Set(
      fields.filter((field) => !fields.some((other) => other !== field && isWithin(other, field))),
    );
    if (second) return undefined;
    if (only) return only;
  }
  return undefined;
}

function editorAround(element: Element): Element | undefined {
  for (const node of ancestryOf(element).slice(0, 10)) {
    if (node.matches('body, form, dialog, [role="dialog"]')) break;
    const editor = engine.editorOf(node);
    if (editor) return isWithin(element, editor.face) || element === editor.input ? editor.input : undefined;
  }
  return undefined;
}

function asControl(control: Element): Hit {
  if (isDisabled(control) || control.matches('select, input[type="file"]')) return { kind: 'ignored' };
  if (control.matches(TOGGLES)) {
    const drawn = control.matches('[aria-hidden="true"]') && control.parentElement;
    return { kind: 'toggle', element: drawn ? engine.toggleIn(drawn) : control };
  }
  // An older dropdown gives its role to the wrapper, and the keys go to the input inside.
  const inner = engine.fieldIn(control);
  const isField = engine.isEditable(control) || isCombobox(control) || control.matches(engine.FIELDS);
  if (!isField) return { kind: 'button', element: control };
  return { kind: 'field', element: wholeFieldOf(isCombobox(inner) ? inner : control) };
}

export function hitOf(element: Element): Hit {
  const control = closest(element, `${engine.CONTROLS}, label, [aria-haspopup="listbox"]`);
  const editor = !control || control.matches(engine.FIELDS) ? editorAround(element) : undefined;
  if (editor) return { kind: 'field', element: editor };
  const named = control instanceof HTMLLabelElement ? engine.fieldOf(control) : control;
  if (named) return asControl(named);
  const field = fieldAround(element);
  if (field && isWithin(element, engine.boxOfWidget(field))) return asControl(field);
  const hasPointer = (node: Element): boolean => getComputedStyle(node).cursor === 'pointer';
  const line = ancestryOf(element);
  const pointed = hasPointer(element) ? line[line.findIndex((node) => !hasPointer(node)) - 1] : undefined;
  const clickable = pointed ?? closest(element, '[onclick]:not(body)');
  if (!clickable) return { kind: 'plain', element: closest(element, 'svg')?.parentElement ?? element };
  const toggle = engine.toggleIn(clickable);
  if (toggle.matches(TOGGLES) && !clickable.matches(engine.ROWS)) return asControl(toggle);
  // In a row or a card that is clickable all over, the words that were hit tell best where.
  const isWide = clickable.matches(engine.ROWS) || engine.queryAll(engine.CONTROLS, clickable).length > 0;
  return { kind: 'button', element: isWide ? element : clickable };
}

/** Whether it is a button of a list's pager that the runner would press by itself to reach a row. */
export function turnsPage(button: Element): boolean {
  if (closest(button, engine.ROWS)) return false;
  const lists = engine.shownLists();
  return lists.some((list) => {
    const { first, previous, next, more } = engine.pagerOf(list, lists);
    const isNumberBeside = (turn: Element): boolean =>
      /^\d+$/.test(engine.shownText(button)) &&
      ancestryOf(turn)
        .slice(1, 4)
        .some((node) => isWithin(button, node) && !isWithin(list, node));
    return [first, previous, next, more].some(
      (turn) => turn && (isWithin(turn, button) || isWithin(button, turn) || isNumberBeside(turn)),
    );
  });
}
