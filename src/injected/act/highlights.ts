import { EndWait } from '../activity/retry.js';
import type { Point } from '../protocol.js';
import { settings } from '../settings.js';

/** State that the overlay and the masks read. They are separate bundles, loaded only when a run is watched. */

export const highlights = {
  /** What the next input is aimed at. */
  target: undefined as Element | undefined,
  /** Fields that a secret was typed in. They are known before its first character, and after the page reformats it. */
  secretFields: new WeakSet<Element>(),
};

/** Ends the wait before the guard is armed, so that the overlay's pointer can glide to the target first. */
export function announceAim(target: Element, point: Point): never {
  highlights.target = target;
  throw new EndWait({ status: 'aimed', point });
}

export function noteTyping(field: Element, value: string): void {
  const isSecret = settings.secrets.some((secret) => (secret.length > 2 ? value.includes(secret) : value === secret));
  highlights.secretFields[isSecret ? 'add' : 'delete'](field);
}
