import type { Problem, WantedRow } from '../../injected/protocol.js';
import { PageFailure } from '../failure.js';
import type { Progress } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import type { RowAnswer } from '../requests.js';
import { OUT_OF_TIME, type Retry } from './cursor.js';
import { findRow, NARROWED, NO_LIST } from './reader.js';

/** Not `Infinity`, which JSON cannot carry to the page. */
const NEVER = Number.MAX_SAFE_INTEGER;

/** The readings of the lists during one wait. A row may be listed late, so a miss is followed by another reading. */
export class RowWait {
  #readAgainAt = 0;
  #last: RowAnswer | undefined;
  #readings = 0;

  constructor(
    private readonly driver: Driver,
    private readonly progress: Progress,
    private readonly retry: Retry,
  ) {
    if (progress.readsNoLists) this.#readAgainAt = NEVER;
  }

  /** How long the page is watched before the next reading. */
  get pauseMs(): number {
    return Math.max(0, this.#readAgainAt - performance.now());
  }

  async read(row: WantedRow): Promise<void> {
    const { deadline, provesAbsence } = this.progress;
    const startedAt = performance.now();
    const answer = await findRow(this.driver, row, deadline, this.retry);
    const tookMs = performance.now() - startedAt;
    const isCutShort = answer.answer === 'unknown' && answer.why === OUT_OF_TIME;
    if (!isCutShort || this.#last?.answer !== 'no') this.#last = answer;
    if (answer.answer === 'yes') {
      // The step still has to act on the row, or see it go.
      if (this.#readings++ === 0) deadline.extend(tookMs);
      this.#readAgainAt = deadline.expired ? NEVER : 0;
      return;
    }
    const pauseMs = this.driver.limits.rereadPauseMs * 2 ** this.#readings++;
    this.#readAgainAt = !provesAbsence && pauseMs + tookMs < deadline.remainingMs ? performance.now() + pauseMs : NEVER;
  }

  /** Adds what was searched to the page's account of a miss. */
  explain(problem: Problem): Problem {
    const last = this.#last;
    if (!last || last.answer === 'yes' || problem.code !== 'not_found') return problem;
    const doubt = last.answer === 'unknown' && `The row may be there all the same: ${last.why}`;
    return { ...problem, found: [problem.found, last.searched, doubt].filter(Boolean).join('. ') };
  }

  /** A workflow that has typed a search of its own asks only about what that search leaves. */
  throwIfUnsure(): void {
    const last = this.#last;
    const why = last?.answer === 'unknown' ? last.why : last?.answer === 'yes' ? OUT_OF_TIME : undefined;
    const isCutShort = last?.answer !== 'yes' || this.#readAgainAt === NEVER;
    if (!why || !isCutShort || why === NARROWED || why === NO_LIST) return;
    const { expected, phase } = this.progress;
    throw new PageFailure('assertion_failed', { expected, phase, found: `the row is not shown, but ${why}` });
  }
}
