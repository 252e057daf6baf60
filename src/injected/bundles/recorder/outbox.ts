import type { Address } from '../protocol.js';
import type { GestureTarget, PageGesture, RecorderMessage } from './protocol.js';

/** Each gesture goes to Node at once, because the page may be gone a moment later. A later one may correct it. */

declare const catwalkGesture: (message: string) => void;

const DOCUMENT = Math.random().toString(36).slice(2, 10);
let count = 0;

/** Unique among all the documents of a recording. */
export const newId = (): string => `${DOCUMENT}-${++count}`;

export const otherAddresses = new WeakMap<GestureTarget, Address[]>();

export function post(message: RecorderMessage): void {
  catwalkGesture(JSON.stringify(message));
}

/** Gives the gesture's id. */
export function send(gesture: PageGesture): string {
  const id = newId();
  const others = 'target' in gesture && gesture.target ? otherAddresses.get(gesture.target) : undefined;
  post({ gesture: { id, timeMs: Date.now(), ...gesture }, others });
  return id;
}

export function retract(ids: string[]): void {
  if (ids.length > 0) send({ kind: 'retract', ids });
}
