import { isNew } from '../activity/activity.js';
import { findShown } from '../find/query.js';
import { settings } from '../settings.js';
import { roughText } from './page-text.js';
import { OPTIONS } from './roles.js';
import { queryAll } from './shadow-roots.js';
import { ancestryOf, closest, compareOrder, elementAt, isWithin } from './tree.js';
import { boxOf, isRendered, isTransparent, touchesViewport } from './visibility.js';

const DIALOGS = 'dialog[open], [role="dialog"], [role="alertdialog"], [aria-modal="true"]';
export const POPUPS = '[role="menu"], [role="listbox"]:not(input), [popover]';

/** A dialog, side panel or open menu. */
export interface Layer {
  element: Element;
  box: DOMRect;
  isDialog: boolean;
}

/** A menu that floats over the page or was just opened, unlike one that is the page's navigation. */
function isPopup(element: Element): boolean {
  if (element.hasAttribute('popover')) return element.getAttribute('role') !== 'tooltip';
  if (element.hasAttribute('aria-haspopup') || element.hasAttribute('aria-expanded')) return false;
  const size = roughText(element).trim().length;
  const wrappers = ancestryOf(element).filter((node) => roughText(node).trim().length <= size + 20);
  const floating = wrappers.find((node) => /^(absolute|fixed)$/.test(getComputedStyle(node).position));
  const box = floating && boxOf(floating);
  const isDocked = box && (box.height > 0.8 * innerHeight || box.width > 0.9 * innerWidth) && box.left <= 0;
  if (size === 0) return false;
  if (floating && !isDocked) return true;
  // A closed dropdown may have the role of a list, and is new along with its form.
  return (
    isNew(element) && queryAll(OPTIONS, element).length > 0 && !closest(element, 'nav, aside, [role="navigation"]')
  );
}

function asLayer(element: Element, isDialog: boolean): Layer[] {
  if (!isRendered(element) || (!isDialog && !isPopup(element))) return [];
  const box = boxOf(element);
  const isArriving = ancestryOf(element).some((node) => node.getAnimations().length > 0);
  // A closed drawer is often only moved off the screen, or faded out.
  const isAway = box && ((!touchesViewport(box) && isFixed(element)) || isTransparent(element));
  return box && (!isAway || isArriving) ? [{ element, box, isDialog }] : [];
}

function isFixed(element: Element): boolean {
  return ancestryOf(element).some((node) => getComputedStyle(node).position === 'fixed');
}

function isPaintedAt({ element }: Layer, x: number, y: number): boolean {
  const hit = elementAt(x, y);
  return hit !== null && isWithin(hit, element);
}

function stackingOf({ element }: Layer): number {
  if (element.matches(':modal, :popover-open')) return Number.MAX_SAFE_INTEGER;
  const levels = ancestryOf(element).map((node) => Number.parseInt(getComputedStyle(node).zIndex, 10));
  return levels.findLast((level) => !Number.isNaN(level)) ?? 0;
}

/** Negative where `a` is painted over `b`. */
function comparePaint(a: Layer, b: Layer): number {
  if (isWithin(a.element, b.element)) return -1;
  if (isWithin(b.element, a.element)) return 1;
  const [left, right] = [Math.max(a.box.left, b.box.left), Math.min(a.box.right, b.box.right, innerWidth)];
  const [top, bottom] = [Math.max(a.box.top, b.box.top), Math.min(a.box.bottom, b.box.bottom, innerHeight)];
  const overlap = left < right && top < bottom;
  // Where they do not overlap, one may still lie under the other's backdrop.
  const shows = (layer: Layer): number => {
    const { x, y, width, height } = overlap ? new DOMRect(left, top, right - left, bottom - top) : layer.box;
    return Number(isPaintedAt(layer, x + width / 2, y + height / 2) || layer.element.getAnimations().length > 0);
  };
  return (
    shows(b) - shows(a) ||
    Number(a.isDialog) - Number(b.isDialog) ||
    stackingOf(b) - stackingOf(a) ||
    compareOrder(b.element, a.element)
  );
}

/** What is open over the page at this moment. */
export class Layers {
  /** The top one first. */
  readonly all: Layer[];
  /** Dialogs that are closed, though perhaps still rendered. */
  readonly #closed: Element[];

  constructor() {
    const dialogs = new Set([...queryAll(DIALOGS), ...findShown(settings.profile.dialogs)]);
    const popups = queryAll(POPUPS).filter((element) => !dialogs.has(element));
    this.all = [
      ...[...dialogs].flatMap((element) => asLayer(element, true)),
      ...popups.flatMap((element) => asLayer(element, false)),
    ].sort(comparePaint);
    this.#closed = [...dialogs].filter((dialog) => !this.all.some(({ element }) => element === dialog));
  }

  get topDialog(): Element | undefined {
    return this.all.find(({ isDialog }) => isDialog)?.element;
  }

  /** How many layers lie above it: 0 in the top one. */
  depthOf(element: Element): number {
    const depth = this.all.findIndex((layer) => isWithin(element, layer.element));
    return depth >= 0 ? depth : this.all.length + Number(this.#closed.some((dialog) => isWithin(element, dialog)));
  }

  topFirst<T extends { element: Element }>(items: T[]): T[] {
    return this.all.length === 0 ? items : items.toSorted((a, b) => this.depthOf(a.element) - this.depthOf(b.element));
  }

  isBehindDialog(element: Element): boolean {
    return this.all.slice(0, this.depthOf(element)).some(({ isDialog }) => isDialog);
  }

  isInPopup(element: Element): boolean {
    return this.all[this.depthOf(element)]?.isDialog === false;
  }
}
