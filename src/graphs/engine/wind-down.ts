import { Deadline, LATE, untilAborted } from '../../core/deadline.js';

/** Settles as `work` does, but gives up on it `graceMs` after the signal fires, and then throws the signal's reason. */
export async function windDown<T>(work: Promise<T>, signal: AbortSignal, graceMs = 0): Promise<T> {
  try {
    return await untilAborted(work, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    const last = graceMs === 0 ? LATE : await new Deadline(graceMs).race(work);
    if (last === LATE) throw signal.reason;
    return last;
  }
}
