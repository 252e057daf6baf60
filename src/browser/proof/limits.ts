import type { QuietLimits } from '../../injected/protocol.js';

/** How long to wait for the work that an input began, before one kind of decision. */
export interface SettleLimits extends QuietLimits {
  /** A request that has been in flight for longer is taken for a long poll. */
  requestMs: number;
  /** For timers and spinners, all together. */
  pageMs: number;
}

const SETTLE = {
  /** Before using an element that was there before the last input. */
  brief: { causedMs: 500, otherMs: 0, stillMs: 0, frame: false, requestMs: 2000, pageMs: 1000 },
  /** Before concluding anything from what the page does not show. Longer timers mostly take a message away. */
  loading: { causedMs: 1000, otherMs: 1000, stillMs: 0, frame: true, requestMs: 5000, pageMs: 2000 },
  /** Before going on without something that the workflow named. */
  full: { causedMs: 2500, otherMs: 1000, loadMs: 2500, stillMs: 50, frame: true, requestMs: 5000, pageMs: 3000 },
  /** For the page to react to the answer to a write. */
  answer: { causedMs: 0, otherMs: 0, stillMs: 0, frame: true, requestMs: 0, pageMs: 0 },
  /** Before leaving a page whose last input has sent its write. */
  afterWrite: { causedMs: 1500, otherMs: 500, stillMs: 0, frame: true, requestMs: 2000, pageMs: 2000 },
  /** Before leaving a page that may yet send a write. */
  forWrite: { causedMs: 3000, otherMs: 500, stillMs: 0, frame: true, requestMs: 3000, pageMs: 3500 },
  /** Before calling a refusal final, since the page may send the write again. */
  retry: { causedMs: 3000, otherMs: 3000, stillMs: 50, frame: true, requestMs: 3000, pageMs: 3500 },
} satisfies Record<string, SettleLimits>;

export interface Limits {
  settle: Record<keyof typeof SETTLE, SettleLimits>;
}

/** Every time limit that a verdict depends on, named by its purpose. */
export const LIMITS: Limits = { settle: SETTLE };

/** For tests that do not depend on them: no wait for the page to settle takes longer than `atMostMs`. */
export function shortenedLimits(atMostMs: number): Limits {
  const shorten = (limits: SettleLimits): SettleLimits => ({
    ...limits,
    requestMs: Math.min(limits.requestMs, atMostMs),
    pageMs: Math.min(limits.pageMs, atMostMs),
  });
  const entries = Object.entries(SETTLE).map(([purpose, limits]) => [purpose, shorten(limits)]);
  return { ...LIMITS, settle: Object.fromEntries(entries) };
}
