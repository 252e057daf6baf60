import { NotYet } from '../activity/retry.js';
import type { Layers } from '../dom/layers.js';
import type { Found } from '../protocol.js';
import type { Aim } from './aim.js';
import { centreOf } from './stability.js';

/** Where a drag ends, and whether the page took it. */

let lastDragEvent: string | undefined;

function note({ type }: Event): void {
  lastDragEvent = type;
}

/** The point at which to let go. It is asked for while the button is down. */
export function readyDrop(element: Element, aim: Aim, layers: Layers): Found | NotYet {
  lastDragEvent = undefined;
  for (const type of ['dragover', 'dragleave', 'drop']) addEventListener(type, note, true);
  const spot = aim.at(element, layers, false);
  // Some lists make their items ignore the pointer during a drag, and go by its position alone.
  const ignoresPointer = spot instanceof NotYet && getComputedStyle(element).pointerEvents === 'none';
  return ignoresPointer ? { point: centreOf(element.getBoundingClientRect()) } : spot;
}

/** A native drag that is let go over something that does not take it ends with `dragleave`, not `drop`. */
export function wasDropRefused(): boolean {
  return lastDragEvent === 'dragleave';
}
