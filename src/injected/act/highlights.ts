import { EndWait } from '../activity/retry.js';
import type { Point } from '../protocol.js';
import { settings } from '../settings.js';

/** What the steps leave for the overlay and the masks, which are loaded only when someone is watching. */

export const highlights = {
  /** What the next input is aimed at. */
  target: undefined as Element | undefined,
  /** Fields that a secret was typed in. They are known before its first character, and after the page reformats it. */
  secretFields: new WeakSet<Element>(),
};

/** Ends the wait before any guard is armed, so that the pointer can glide there and the aim be taken again. */
export function announceAim(target: Element, point: Point): never {
  highlights.target = target;
  throw new EndWait({ status: 'aimed', point });
}

export function noteTyping(field: Element, value: string): void {
  const isSecret = settings.secrets.some((secret) => (secret.length > 2 ? value.includes(secret) : value === secret));
  highlights.secretFields[isSecret ? 'add' : 'delete'](field);
}
