import type { Exchange } from './log.js';
import { addressOf, signatureOf } from './repeats.js';
import { verdictOf } from './verdicts.js';

const REPEATS_OF_A_POLL = 3;
const POLL_FOLLOWS_WITHIN_MS = 100;
const MOST_REMEMBERED = 500;

/** Tells the requests that a page makes all the time from those that answer an input. It is given the time. */
export class Polls {
  readonly #counts = new Map<string, number>();
  readonly #backgroundEndedAt = new Map<string, number>();
  readonly #unprompted = new Map<string | undefined, Exchange>();

  beginAction(): void {
    this.#counts.clear();
    if (this.#backgroundEndedAt.size > MOST_REMEMBERED) this.#backgroundEndedAt.clear();
    if (this.#unprompted.size > MOST_REMEMBERED) this.#unprompted.clear();
  }

  /** A poll repeats itself, or starts right after the end of one of its kind that no action began. */
  noteStart(request: Exchange, now: number): { isPoll: boolean } {
    const address = addressOf(request);
    const count = (this.#counts.get(address) ?? 0) + 1;
    this.#counts.set(address, count);
    const sinceLastMs = now - (this.#backgroundEndedAt.get(address) ?? -Infinity);
    return { isPoll: count > REPEATS_OF_A_POLL || sinceLastMs < POLL_FOLLOWS_WITHIN_MS };
  }

  noteEnd(request: Exchange, wasBackground: boolean, now: number): void {
    if (wasBackground) this.#backgroundEndedAt.set(addressOf(request), now);
    else this.#backgroundEndedAt.delete(addressOf(request));
  }

  /** The page sent this write with no input before it. */
  noteUnprompted(write: Exchange): void {
    this.#unprompted.set(signatureOf(write), write);
  }

  /** Whether it went well when the page sent it unasked. */
  wasAccepted(write: Exchange): boolean {
    const earlier = this.#unprompted.get(signatureOf(write));
    return earlier !== undefined && verdictOf(earlier) === 'accepted';
  }

  /** Whether the page also sends this very write unasked, as it does a heartbeat. */
  isHeartbeat(write: Exchange): boolean {
    return this.#unprompted.size > 0 && write.body !== undefined && this.#unprompted.has(signatureOf(write));
  }
}
