import type { RunPlan } from '../catalog/plan-types.js';
import type { CasePlan } from './case-plan.js';
import { type CaseOutcome, type PlayedRun, type Reason, reasonOf, type TeardownOutcome } from './outcome.js';
import { spareExisting } from './spare-existing.js';
import { reasonToSkip } from './teardown-rules.js';

/** What a case needs of a `CaseBrowser`. */
export interface CasePlayer {
  play(plan: RunPlan, label: string, signal?: AbortSignal): Promise<PlayedRun>;
  close(): Promise<void>;
}

export interface CaseOptions {
  retries?: number;
  /** Breaks off the runs. The teardown still follows. */
  interrupt?: AbortSignal;
  /** Breaks off the teardown too. */
  quit?: AbortSignal;
}

export interface Attempt {
  runs: PlayedRun[];
  error?: Reason;
}

/** Runs a case and its teardown, and closes the player. It does not throw. */
export async function runCase(plan: CasePlan, player: CasePlayer, options: CaseOptions = {}): Promise<CaseOutcome> {
  const { retries = 0, interrupt, quit } = options;
  const startedAt = performance.now();
  const earlierAttempts: PlayedRun[][] = [];
  let attempt = await playInOrder(plan.runs, player, 'run', interrupt);
  while (earlierAttempts.length < retries && isSafeToRetry(attempt) && !interrupt?.aborted) {
    earlierAttempts.push(attempt.runs);
    await player.close();
    attempt = await playInOrder(plan.runs, player, `retry-${earlierAttempts.length}-run`, interrupt);
  }
  const teardown = await tearDown(plan, attempt, player, quit);
  await player.close();
  const error = attempt.error ?? teardown.error;
  const isChecked = [...attempt.runs.map(({ record }) => record), ...teardown.outcomes].some(
    ({ status }) => status === 'checked',
  );
  return {
    status: error ? 'fail' : isChecked ? 'checked' : 'pass',
    durationMs: Math.round(performance.now() - startedAt),
    error,
    runs: attempt.runs,
    earlierAttempts,
    teardown: teardown.outcomes,
  };
}

/** Up to the first failure. */
export async function playInOrder(
  plans: RunPlan[],
  player: CasePlayer,
  label: string,
  signal?: AbortSignal,
): Promise<Attempt> {
  const runs: PlayedRun[] = [];
  try {
    for (const plan of plans) {
      const run = await player.play(plan, `${label}-${runs.length + 1}`, signal);
      runs.push(run);
      if (run.record.status === 'fail') return { runs, error: failureOf(run) };
    }
    return { runs };
  } catch (error) {
    return { runs, error: reasonOf(error) };
  }
}

function isSafeToRetry({ runs }: Attempt): boolean {
  return runs.at(-1)?.record.status === 'fail' && runs.every(({ record }) => record.sideEffects === 'none');
}

/** One entry that fails does not keep the others from cleaning up. */
async function tearDown(
  plan: CasePlan,
  { runs }: Attempt,
  player: CasePlayer,
  quit?: AbortSignal,
): Promise<{ outcomes: TeardownOutcome[]; error?: Reason }> {
  const attempted = plan.runs.map((each, index) => ({ plan: each, result: runs[index]?.record }));
  const outcomes: TeardownOutcome[] = [];
  let firstError: Reason | undefined;
  for (const { plan: whole, always } of plan.teardown) {
    const workflowId = whole.workflow.id;
    const { plan: entry, reason: spared } = spareExisting(whole, attempted);
    const reason = always && runs.length > 0 ? undefined : reasonToSkip(whole, attempted);
    if (reason !== undefined || !entry) {
      outcomes.push({ workflowId, status: 'skipped', reason: reason ?? spared });
      continue;
    }
    const { runs: played, error } = await playInOrder([entry], player, `teardown-${outcomes.length + 1}-run`, quit);
    const [run] = played;
    outcomes.push({ workflowId, status: run?.record.status ?? 'fail', run, reason: run ? undefined : error?.message });
    firstError ??= error && { code: error.code, message: `The teardown failed. ${error.message}` };
  }
  return { outcomes, error: firstError };
}

function failureOf({ record }: PlayedRun): Reason {
  return record.error ?? { code: 'step_failed', message: `${record.workflowId} failed.` };
}
