import { discoverShadowRoots } from '../dom/shadow-roots.js';
import type { Found, Outcome, Problem, Wait } from '../protocol.js';
import { catchUp, nextChange, nextFrame, wake } from './activity.js';

/** An attempt's "not yet". The reason is worked out only if time runs out. */
export class NotYet {
  constructor(
    readonly explain: () => Problem,
    readonly retryOn: 'change' | 'frame' = 'change',
  ) {}
}

/** Thrown to end a wait at once, because it cannot succeed or because Node has to do something first. */
export class EndWait {
  constructor(readonly outcome: Outcome) {}
}

export class FailWait extends EndWait {
  constructor(readonly problem: Problem) {
    super({ status: 'stopped', problem });
  }
}

/** Measuring whether a target is still takes a few frames, however short the wait. */
const FRAMES_MAY_OVERRUN_MS = 400;
/** A busy machine draws fewer frames in that time, and a target that stands still would be said to move. */
const LEAST_FRAMES = 4;

let currentWait = 0;

/** Ends the running wait, so that one that Node has given up on can no longer scroll, focus or aim. */
export function cancelWait(): void {
  currentWait++;
  wake();
}

export function refresh(thoroughly = false): void {
  catchUp();
  discoverShadowRoots(thoroughly);
}

/** Repeats `attempt` whenever the page changes, until it gives an answer or the time is up. */
export async function watch(wait: Pick<Wait, 'waitMs' | 'explain'>, attempt: () => Found | NotYet): Promise<Outcome> {
  const mine = ++currentWait;
  const endsAt = performance.now() + wait.waitMs;
  let frames = 0;
  try {
    for (let isRetry = false; mine === currentWait; isRetry = true) {
      const startedAt = performance.now();
      refresh(isRetry);
      const result = attempt();
      if (!(result instanceof NotYet)) return { status: 'done', ...result };
      const now = performance.now();
      const isLate =
        result.retryOn === 'frame' ? ++frames > LEAST_FRAMES && now >= endsAt + FRAMES_MAY_OVERRUN_MS : now >= endsAt;
      if (isLate) return { status: 'late', problem: wait.explain ? result.explain() : undefined };
      await (result.retryOn === 'frame' ? nextFrame() : nextChange(endsAt - now));
      // On a page that changes all the time, rest so that our checks take at most half of its thread.
      const restMs = 2 * (now - startedAt) - (performance.now() - startedAt);
      if (restMs > 4) await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    return { status: 'late' };
  } catch (error) {
    if (error instanceof EndWait) return error.outcome;
    throw error;
  }
}
