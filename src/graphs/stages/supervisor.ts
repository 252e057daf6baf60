import { setImmediate as nextTurn } from 'node:timers/promises';

interface Supervised {
  /** Something is chained to it, and is answerable for its failure. */
  isPassedOn: boolean;
  failure?: { error: unknown };
  settled: Promise<unknown>;
}

/** Knows which of a pipeline's promises are still open, and which failed with nobody awaiting or catching them. */
export class Supervisor {
  readonly #all: Supervised[] = [];

  /**
   * The result is deliberately not a native promise: `await` skips a native promise's `then`, and we need to see that
   * call.
   */
  supervise<T>(promise: Promise<T>): Promise<T> {
    const entry: Supervised = {
      isPassedOn: false,
      settled: promise.catch((error) => {
        entry.failure = { error };
      }),
    };
    this.#all.push(entry);
    const passOn = <Next>(next: Promise<Next>) => {
      entry.isPassedOn = true;
      return this.supervise(next);
    };
    return {
      // biome-ignore lint/suspicious/noThenProperty: it is meant to be awaited
      then: (onFulfilled, onRejected) => passOn(promise.then(onFulfilled, onRejected)),
      catch: (onRejected) => passOn(promise.catch(onRejected)),
      finally: (onSettled) => passOn(promise.finally(onSettled)),
      [Symbol.toStringTag]: 'Promise',
    };
  }

  /** The first failure that nobody has taken up, once the latest has had a turn to travel. */
  async unhandled(): Promise<{ error: unknown } | undefined> {
    await nextTurn();
    return this.#all.find((entry) => entry.failure && !entry.isPassedOn)?.failure;
  }

  /** Waits also for what is started meanwhile. */
  async settle(): Promise<void> {
    for (let seen = 0; seen < this.#all.length; await nextTurn()) {
      const open = this.#all.slice(seen);
      seen = this.#all.length;
      await Promise.all(open.map((entry) => entry.settled));
    }
  }
}
