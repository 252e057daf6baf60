import { LONGEST_TIMER_MS, untilAborted } from '../../core/deadline.js';
import { codeOf, messageOf, ToolError } from '../../core/errors.js';
import { formatDuration } from '../../report/wording.js';
import type { AgentEvent } from '../agents/strategy.js';
import { editsBetween } from './file-changes.js';
import { type Snapshot, takeSnapshot } from './snapshot.js';
import type { StageRecord } from './stage-record.js';
import type { RunResult, Watcher } from './types.js';

/** What the work of a stage is given. */
export interface StageScope {
  name: string;
  workspace: string;
  signal: AbortSignal;
  emit(event: AgentEvent): void;
}

/** A failed catalog run has both. */
export interface Outcome {
  output?: unknown;
  error?: unknown;
  /** The work was a check that held a write. */
  isCheck?: boolean;
}

export interface StageWork {
  timeoutMs?: number;
  tracksFiles: boolean;
  run(scope: StageScope): Promise<Outcome>;
}

/** One stage, from the moment it is asked for: its deadline, its watchers, its abort, and the files that it changes. */
export class Stage {
  /** Why it failed. */
  cause: unknown;
  readonly #controller = new AbortController();
  readonly #watchers: Watcher[] = [];
  readonly #watching: Promise<unknown>[] = [];

  /** `snapshots` holds the pipeline's latest of each workspace, so that unchanged files are read once. */
  constructor(
    readonly record: StageRecord,
    private readonly work: StageWork,
    private readonly snapshots: Map<string, Snapshot>,
  ) {}

  watch(watcher: Watcher): void {
    this.#watchers.push(watcher);
  }

  abort(reason?: unknown): void {
    const why = reason === undefined ? '' : `: ${messageOf(reason)}`;
    this.#controller.abort(new ToolError('aborted', `it was aborted${why}`, { cause: reason }));
  }

  /** Never rejects. */
  async run(): Promise<RunResult> {
    const { record } = this;
    const { signal } = this.#controller;
    record.start();
    const outcome = signal.aborted ? {} : await this.#doWork();
    record.endWork(outcome.output);
    this.#notifyWatchers();
    await Promise.all(this.#watching);

    this.cause = signal.aborted ? signal.reason : outcome.error;
    const hasFailed = signal.aborted || 'error' in outcome;
    const error = { code: codeOf(this.cause) ?? 'stage_failed', message: messageOf(this.cause) };
    return record.finish(outcome.output, hasFailed ? error : undefined, outcome.isCheck);
  }

  async #doWork(): Promise<Outcome> {
    const { record, work } = this;
    const fixEdits = work.tracksFiles ? this.#trackFiles() : undefined;
    const timer = work.timeoutMs === undefined ? undefined : this.#startTimer(work.timeoutMs);
    let isOver = false;
    const emit = (event: AgentEvent) => {
      if (isOver) return;
      record.add(event);
      this.#notifyWatchers();
    };
    try {
      const { name, workspace } = record;
      return await work.run({ name, workspace, signal: this.#controller.signal, emit });
    } catch (error) {
      return { error };
    } finally {
      isOver = true;
      clearTimeout(timer);
      fixEdits?.();
    }
  }

  #startTimer(timeoutMs: number): NodeJS.Timeout {
    const error = new ToolError('timeout', `it timed out after ${formatDuration(timeoutMs)}`);
    return setTimeout(() => this.#controller.abort(error), Math.min(timeoutMs, LONGEST_TIMER_MS));
  }

  /** Returns the function that takes the last look. */
  #trackFiles(): () => void {
    const { record, snapshots } = this;
    const look = () => {
      const snapshot = takeSnapshot(record.workspace, snapshots.get(record.workspace));
      snapshots.set(record.workspace, snapshot);
      return snapshot;
    };
    const before = look();
    const edits = () => editsBetween(record.workspace, before, look());
    // While Cursor works, its folder holds files of ours.
    record.edits = () => edits().filter(({ path }) => !path.startsWith('.cursor/'));
    return () => {
      const final = edits();
      record.edits = () => final;
    };
  }

  #notifyWatchers(): void {
    for (const watcher of this.#watchers) {
      if (this.#controller.signal.aborted) return;
      const fail = (error: unknown) => this.abort(error);
      try {
        const verdict = Promise.resolve(watcher(this.record.soFar())).catch(fail);
        this.#watching.push(untilAborted(verdict, this.#controller.signal).catch(() => {}));
      } catch (error) {
        fail(error);
      }
    }
  }
}
