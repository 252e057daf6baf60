import type { Queue } from 'bullmq';
import { outcomeWithoutRuns } from '../outcome.js';
import type { Scoreboard } from '../scoreboard.js';
import type { Ticket } from './protocol.js';

/**
 * Only a few cases wait in Redis at a time. This keeps Redis small, lets suites take turns, and limits what is lost if
 * Redis is.
 */
export const MAX_WAITING_JOBS = 20;

const GONE = ['unknown', 'completed', 'failed'];
const NEVER_STARTED = 'It never started, so running it again is safe.';

/** The suite's jobs that wait in the queue. */
export class Offers<Payload> {
  /** Job ids, by the index of the case. */
  readonly #jobs = new Map<number, string>();
  readonly #timesVanished = new Map<number, number>();
  /** Indexes, the next one last. */
  readonly #backlog: number[];

  constructor(
    private readonly queue: Queue,
    private readonly board: Scoreboard,
    private readonly options: { suiteId: string; retries: number; ticketOf(index: number): Ticket<Payload> },
  ) {
    this.#backlog = [...Array(board.size).keys()].reverse();
  }

  /** Adds jobs until `room` of them wait. One whose `add` failed is offered again: a second copy does no harm. */
  async fill(room: () => number): Promise<void> {
    for (let index = this.#backlog.at(-1); index !== undefined; index = this.#backlog.at(-1)) {
      if (this.board.isWaiting(index)) {
        if (this.#waiting().length >= Math.min(room(), MAX_WAITING_JOBS)) return;
        const jobId = `${this.options.suiteId}-${index}-${this.#timesVanished.get(index) ?? 0}`;
        const options = { jobId, attempts: 1, removeOnComplete: true, removeOnFail: true };
        await this.queue.add('case', this.options.ticketOf(index), options);
        this.#jobs.set(index, jobId);
      }
      this.#backlog.pop();
    }
  }

  /** A worker ends a job only after its claim was answered, so a job that is gone while its case waits has vanished. */
  async findVanished(): Promise<void> {
    const jobs = this.#waiting();
    const states = await Promise.all(jobs.map(([, jobId]) => this.queue.getJobState(jobId)));
    for (const [index] of jobs.filter((_job, place) => GONE.includes(states[place] ?? '')).reverse()) {
      if (!this.board.isWaiting(index)) continue;
      const times = (this.#timesVanished.get(index) ?? 0) + 1;
      this.#timesVanished.set(index, times);
      this.#jobs.delete(index);
      if (times <= this.options.retries) this.#backlog.push(index);
      else this.#lose(index, 'job_lost', 'Its job vanished from Redis.');
    }
  }

  /** A job that a worker was allowed to run is that worker's to end. */
  forget(index: number): void {
    this.#jobs.delete(index);
  }

  /** Removes the jobs of cases that will not start. One that a worker holds stays, and is refused when claimed. */
  async withdraw(): Promise<void> {
    const unwanted = [...this.#jobs].filter(([index]) => !this.board.isWaiting(index));
    await Promise.all(unwanted.map(([, jobId]) => this.queue.remove(jobId)));
    for (const [index] of unwanted) this.#jobs.delete(index);
  }

  loseAll(code: string, why: string): void {
    for (let index = 0; index < this.board.size; index++) {
      if (this.board.isWaiting(index)) this.#lose(index, code, why);
    }
  }

  #waiting(): [index: number, jobId: string][] {
    return [...this.#jobs].filter(([index]) => this.board.isWaiting(index));
  }

  #lose(index: number, code: string, why: string): void {
    this.board.end(index, outcomeWithoutRuns('lost', { code, message: `${why} ${NEVER_STARTED}` }));
  }
}
