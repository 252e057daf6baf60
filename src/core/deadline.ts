import { ToolError } from './errors.js';

export function abortedError(): ToolError {
  return new ToolError('aborted', 'the run was interrupted');
}

/** Settles like `work`, or rejects with the `aborted` error as soon as the signal fires. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(abortedError());
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
  });
}

/** What `Deadline.race` gives when the time ran out first. */
export const LATE = Symbol('late');

/** Timers take no more than this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The time and the abort signal that bound one wait, and every wait inside it. */
export class Deadline {
  #endsAt: number;

  constructor(
    readonly timeoutMs: number,
    readonly signal?: AbortSignal,
  ) {
    this.#endsAt = performance.now() + Math.min(timeoutMs, LONGEST_TIMER_MS);
  }

  get remainingMs(): number {
    return Math.max(0, this.#endsAt - performance.now());
  }

  get overdueMs(): number {
    return Math.max(0, performance.now() - this.#endsAt);
  }

  get expired(): boolean {
    return this.remainingMs === 0;
  }

  /** A deadline that ends after `ms`, or with this one. */
  atMost(ms: number): Deadline {
    return new Deadline(Math.min(ms, this.remainingMs), this.signal);
  }

  /** Gives back time that went into something other than the wait. */
  extend(ms: number): void {
    this.#endsAt += ms;
  }

  /** The same allowance once more, from now. */
  renewed(): Deadline {
    return new Deadline(this.timeoutMs, this.signal);
  }

  throwIfAborted(): void {
    if (this.signal?.aborted) throw abortedError();
  }

  async race<T>(work: Promise<T>): Promise<T | typeof LATE> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<typeof LATE>((resolve) => {
      timer = setTimeout(resolve, Math.min(Math.ceil(this.remainingMs) + 1, LONGEST_TIMER_MS), LATE);
    });
    try {
      return await untilAborted(Promise.race([work, late]), this.signal);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** For demo pacing and a workflow's own `wait` only: everything else waits for a condition. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await new Deadline(ms, signal).race(new Promise(() => {}));
}

/** Wakes those who wait for some state to change. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  announce(): void {
    for (const listener of [...this.#listeners]) listener();
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Whether `holds` came true in time. It is asked now and at each change, and may throw. */
  async until(holds: () => boolean, deadline: Deadline): Promise<boolean> {
    while (!holds()) {
      let stop = (): void => {};
      const changed = new Promise<void>((resolve) => {
        stop = this.listen(resolve);
      });
      if ((await deadline.race(changed).finally(stop)) === LATE) return holds();
    }
    return true;
  }
}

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
