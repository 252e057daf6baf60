import { hasWords } from '../../selectors/text-match.js';
import { shownText } from '../dom/page-text.js';
import { ALERTS, FIELDS, FORM_SHIMS, isDropdown, OPTIONS } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, childNodesOf, childrenOf, isWithin, referencedBy } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { segmentedValue } from './dates.js';
import { editorText } from './editor-text.js';
import { editorOf } from './editors.js';
import { fieldIn, fieldValue } from './fields.js';

/** What a control shows as its value. `extract`, `assert`, `set` and the check after a choice all read it here. */

export interface ShownValue {
  /** A field's text, or a dropdown's choices with commas between them. */
  text: string;
  /** Each choice that is drawn on its own, as a chip is. Empty where nothing is shown. */
  items: string[];
}

const TALLEST_WIDGET_PX = 160;
const DEEPEST_INPUT = 5;
const NOT_A_VALUE = `label, legend, input, select, textarea, svg, [aria-hidden="true"], [data-placeholder], ${ALERTS}`;

function hasFrame(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return Number.parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none';
}

/** Only its own opacity counts: the dialog around it may have yet to fade in. */
function isUnseen(element: Element): boolean {
  const { opacity, position, width } = getComputedStyle(element);
  return opacity === '0' || (position === 'absolute' && width === '1px') || !isRendered(element);
}

/** The box that a user takes for the dropdown. Its input is often a sliver, with the choices drawn beside it. */
export function boxOfWidget(control: Element): Element {
  if (!(control instanceof HTMLInputElement)) return control;
  const isOwn = (field: Element): boolean =>
    isWithin(control, field) || field.matches(FORM_SHIMS) || !isRendered(field);
  let box: Element = control;
  for (const node of ancestryOf(control).slice(1, DEEPEST_INPUT + 1)) {
    if (box === control ? hasFrame(box) && !isUnseen(box) : hasFrame(box) || isDropdown(box)) break;
    if (node.matches('body, form, tr, [role="row"]') || node.getBoundingClientRect().height > TALLEST_WIDGET_PX) break;
    if (
      !queryAll(FIELDS, node).every(isOwn) ||
      childrenOf(node).some((child) => child.matches('label') && !isWithin(control, child) && liesApart(child, box))
    )
      break;
    box = node;
  }
  return box;
}

/** A caption lies above or beside its widget, and a floating label within it. */
function liesApart(label: Element, box: Element): boolean {
  const [one, other] = [label.getBoundingClientRect(), box.getBoundingClientRect()];
  return one.bottom <= other.top || one.right <= other.left;
}

/** The elements in which a dropdown draws its choices, one for each chip or line. */
export function drawnChoices(control: Element): Element[] {
  const captions = ['aria-labelledby', 'aria-describedby']
    .flatMap((attribute) => referencedBy(control, attribute))
    .filter((caption) => !isWithin(caption, control));
  const isPartOfValue = (element: Element): boolean =>
    (isWithin(control, element) && element !== control) ||
    !(element.matches(`${NOT_A_VALUE}, ${OPTIONS}`) || captions.includes(element) || isUnseen(element));
  const linesIn = (element: Element): Element[] => {
    const hasOwnWords = [...childNodesOf(element)].some((node) => node instanceof Text && hasWords(node.data));
    if (hasOwnWords) return element.matches('label') || !shownText(element) ? [] : [element];
    return childrenOf(element).filter(isPartOfValue).flatMap(linesIn);
  };
  return linesIn(boxOfWidget(control));
}

/** A wrapper that says more than its editor does is no editor. */
function editorValue(control: Element): string | undefined {
  const editor = editorOf(control);
  if (!editor || (!isWithin(control, editor.face) && shownText(control) !== shownText(editor.face))) return undefined;
  return editorText(editor.input, editor.face);
}

/** Undefined for what is neither a field nor a dropdown. */
export function shownValue(control: Element): ShownValue | undefined {
  const of = (items: string[]): ShownValue => ({ text: items.join(', '), items: items.filter(Boolean) });
  if (control instanceof HTMLSelectElement) return of([...control.selectedOptions].map(({ label }) => label));
  const custom = isDropdown(control) ? undefined : (segmentedValue(control) ?? editorValue(control));
  if (custom !== undefined) return of([custom]);
  const field = fieldIn(control);
  const typed = fieldValue(field);
  if (!isDropdown(control)) return field === control && typed !== undefined ? of([typed]) : undefined;
  if (typed && !isUnseen(field) && !field.matches(FORM_SHIMS)) return of([typed]);
  const drawn = drawnChoices(control).map(shownText);
  if (drawn.length === 0) return of([typed ?? '']);
  // Some widgets draw the commas between their choices themselves.
  return of(drawn.map((text) => text.replace(/\s*,$/, '')));
}
