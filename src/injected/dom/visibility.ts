import { FIELDS, isDropdown } from './roles.js';
import { queryAll } from './shadow-roots.js';
import { ancestryOf, childNodesOf, childrenOf, closest, isWithin } from './tree.js';

const TALLEST_FACE_PX = 64;

function hasArea({ width, height }: DOMRect): boolean {
  return width > 0 && height > 0;
}

export function boxOfText(node: Node): DOMRect {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Its own box, or where it has none (`display: contents`, floating children) that of its first content. */
export function boxOf(element: Element): DOMRect | undefined {
  const own = element.getBoundingClientRect();
  if (hasArea(own)) return own;
  const { display, overflow } = getComputedStyle(element);
  if (display === 'none' || overflow !== 'visible') return undefined;
  for (const child of childNodesOf(element)) {
    const box = child instanceof Element ? boxOf(child) : boxOfText(child);
    if (box && hasArea(box)) return box;
  }
  return undefined;
}

/** Inside a container that is folded to nothing, as a closed accordion is. */
function isFoldedAway(element: Element): boolean {
  for (const node of ancestryOf(element)) {
    if (node === document.body) break;
    const isFlat = node !== element && (node.clientHeight === 0 || node.clientWidth === 0);
    const style = getComputedStyle(node);
    if (isFlat && style.overflow !== 'visible' && !/^(inline|contents)$/.test(style.display)) return true;
    if (style.position === 'fixed' || style.position === 'absolute') break;
  }
  return false;
}

/** Whether it takes up room on the page, in the viewport or not. */
export function isRendered(element: Element): boolean {
  const styled = element.checkVisibility({ checkVisibilityCSS: true });
  if (!styled) {
    const { display, visibility } = getComputedStyle(element);
    if (display !== 'contents' || visibility !== 'visible') return false;
  }
  return boxOf(element) !== undefined && !isFoldedAway(element);
}

export function isTransparent(element: Element): boolean {
  return element.checkVisibility() && !element.checkVisibility({ checkOpacity: true });
}

export function isChoiceInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

export function renderedLabelOf(control: Element): Element | undefined {
  return [...((control as HTMLInputElement).labels ?? [])].find(isRendered);
}

/** A code editor takes keys through an element with no size, and draws its text beside it. */
function isInputOfShownEditor(element: Element): boolean {
  const isTextarea = element.matches('textarea:not([aria-hidden="true"])');
  if (!isTextarea && !('editContext' in element && element.editContext)) return false;
  if (!element.checkVisibility({ checkVisibilityCSS: true })) return false;
  return getComputedStyle(element).position === 'absolute' && ancestryOf(element).slice(1, 3).some(isRendered);
}

/** The small box in which a widget draws itself in place of its input, which it has shrunk to nothing. */
export function drawnFaceOf(input: Element): Element | undefined {
  if (!isChoiceInput(input) && !(input instanceof HTMLInputElement && isDropdown(input))) return undefined;
  if (!input.checkVisibility({ checkVisibilityCSS: true })) return undefined;
  const isFace = (box: Element): boolean =>
    box !== document.body &&
    isRendered(box) &&
    box.getBoundingClientRect().height <= TALLEST_FACE_PX &&
    childrenOf(box).some((part) => !isWithin(input, part) && isRendered(part)) &&
    queryAll(FIELDS, box).every((field) => field === input || !isRendered(field));
  // The input may have a wrapper of its own, which clips it.
  return ancestryOf(input).slice(1, 3).find(isFace);
}

/** As `isRendered`, but a hidden input is there if what is drawn for it is, or the label of a checkbox or radio. */
export function isPresent(element: Element): boolean {
  if (isRendered(element) || isInputOfShownEditor(element)) return true;
  return ((isChoiceInput(element) && renderedLabelOf(element)) || drawnFaceOf(element)) !== undefined;
}

export function touchesViewport({ left, top, right, bottom }: DOMRect): boolean {
  return right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

export function isDisabled(element: Element): boolean {
  const control = closest(element, 'button, input, select, textarea, option') ?? element;
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  return (
    control.matches(':disabled') ||
    labelled?.matches(':disabled') === true ||
    closest(element, '[aria-disabled="true" i], [inert]') !== undefined
  );
}
