// From the outcomes of a suite's cases to a verdict and a cause for each workflow.

import { isSurroundingsCode } from '../core/errors.js';
import { describeProof } from '../report/proof-wording.js';
import type { RunRecord } from '../report/run-record.js';
import type { CaseOutcome, Reason } from '../suite/outcome.js';
import type { SuiteResult } from '../suite/result.js';
import type { SweepCase } from './cases.js';
import { type Cause, causeOfFailure, meaningOf, sweepCause } from './causes.js';
import type { Place } from './entries.js';
import { stepsOf, type Trial } from './trials.js';

export type SweepVerdict = 'pass' | 'checked' | 'fail' | 'not-tried';

export interface Swept {
  place: Place;
  verdict: SweepVerdict;
  cause: Cause;
  run?: RunRecord;
}

export interface Leftover {
  resource: string;
  name: string;
  /** False where the create may not have taken effect, or the delete may have. */
  isCertain: boolean;
  /** The workflow that removes it, and its values, without secrets. */
  remove: { workflow: string; params: Record<string, unknown> };
}

export interface CauseGroup {
  verdict: 'fail' | 'not-tried';
  code: string;
  at?: string;
  meaning: string;
  workflows: Swept[];
}

export interface SweepResult {
  status: 'pass' | 'checked' | 'fail';
  mode: 'check' | 'write';
  suite: SuiteResult;
  /** By reference. */
  workflows: Swept[];
  leftBehind: Leftover[];
}

export function sweepResultOf(mode: SweepResult['mode'], cases: SweepCase[], suite: SuiteResult): SweepResult {
  const outcomes = new Map(suite.cases.map((outcome) => [outcome.name, outcome]));
  const played = cases.flatMap((item) => {
    const outcome = outcomes.get(item.name);
    return outcome ? { item, outcome } : [];
  });
  const workflows: Swept[] = [
    ...cases.flatMap(({ untried }) => untried),
    ...played.flatMap(({ item, outcome }) => verdictsOf(item, outcome)),
  ].sort((a, b) => a.place.ref.localeCompare(b.place.ref, 'en'));
  const leftBehind = played.flatMap(({ item, outcome }) => leftoverOf(item, outcome) ?? []);
  const isBad = ({ verdict, cause }: Swept) => verdict === 'fail' || isSurroundingsCode(cause.code);
  const hasFailed = suite.status === 'fail' || leftBehind.length > 0 || workflows.some(isBad);
  return { status: hasFailed ? 'fail' : mode === 'check' ? 'checked' : 'pass', mode, suite, workflows, leftBehind };
}

function verdictsOf({ runs, cleanUp }: SweepCase, outcome: CaseOutcome): Swept[] {
  const hasFailedRun = outcome.runs.some(({ record }) => record.status === 'fail');
  const withoutRun = ({ place }: Trial, error: Reason | undefined = outcome.error): Swept => {
    if (error?.code === 'aborted' || (error && outcome.status === 'skipped')) {
      return { place, verdict: 'not-tried', cause: error };
    }
    if (hasFailedRun || !error) return { place, verdict: 'not-tried', cause: sweepCause('earlier_failed') };
    return { place, verdict: 'fail', cause: error };
  };
  const swept = runs.map((trial, index) => {
    const run = outcome.runs[index]?.record;
    return run ? verdictOfRun(trial, run) : withoutRun(trial);
  });
  if (!cleanUp) return swept;
  const [teardown] = outcome.teardown;
  if (teardown?.run) return [...swept, verdictOfRun(cleanUp, teardown.run.record)];
  if (teardown?.status !== 'fail') return [...swept, withoutRun(cleanUp)];
  const cause = { code: outcome.error?.code ?? 'unexpected', message: teardown.reason ?? '' };
  return [...swept, { place: cleanUp.place, verdict: 'fail', cause }];
}

function verdictOfRun(trial: Trial, run: RunRecord): Swept {
  const { place } = trial;
  if (run.error?.code === 'aborted') return { place, run, verdict: 'not-tried', cause: run.error };
  if (run.status === 'fail') return { place, run, verdict: 'fail', cause: causeOfFailure(run, stepsOf(trial)) };
  const [held] = run.held ?? [];
  if (!held && run.status === 'checked') return { place, run, verdict: 'not-tried', cause: sweepCause('no_row') };
  if (!held) return { place, run, verdict: 'pass', cause: sweepCause('completed', describeProof(run)) };
  const cause = { ...sweepCause('write_held', `${held.method} ${held.path}`), stepId: held.stepId };
  return { place, run, verdict: 'checked', cause };
}

/** An object counts as left unless there is evidence that it was never made, or that it was removed. */
function leftoverOf({ name: resource, cleanUp }: SweepCase, outcome: CaseOutcome): Leftover | undefined {
  if (!cleanUp) return undefined;
  const [create, removal] = [outcome.runs[0]?.record, outcome.teardown[0]?.run?.record];
  // A browser or a worker that died may have taken the record of a write with it.
  const isUnrecorded = create
    ? isSurroundingsCode(create.error?.code) && create.sideEffects === 'possible'
    : outcome.status === 'lost';
  if (create?.status !== 'pass' && !create?.changed && !isUnrecorded) return undefined;
  if (removal?.status === 'pass' && (removal.proof !== 'none' || sawRemoval(cleanUp, removal))) return undefined;
  const { reference, params, secrets } = cleanUp.run;
  const shown = Object.entries(params).filter(([name, value]) => value !== '' && !secrets.some((s) => s.name === name));
  return {
    resource,
    name: String(params.name),
    isCertain: create?.status === 'pass' && !removal?.changed,
    remove: { workflow: reference, params: Object.fromEntries(shown) },
  };
}

function sawRemoval({ plan }: Trial, { conditions }: RunRecord): boolean {
  const names = plan.postconditions.filter(({ claim }) => claim === 'row-absent').map(({ name }) => name);
  return conditions.some(({ name, status }) => status === 'verified' && names.includes(name));
}

/** The failures and then the workflows that were not tried, each with the largest group first. */
export function groupByCause(workflows: Swept[]): CauseGroup[] {
  const groups = new Map<string, CauseGroup>();
  for (const swept of workflows) {
    const { verdict } = swept;
    if (verdict === 'pass' || verdict === 'checked') continue;
    const { code, at } = swept.cause;
    const key = JSON.stringify([verdict, code, at]);
    const group = groups.get(key) ?? { verdict, code, at, meaning: meaningOf(code), workflows: [] };
    group.workflows.push(swept);
    groups.set(key, group);
  }
  const rank = ({ verdict }: CauseGroup) => Number(verdict !== 'fail');
  return [...groups.values()].sort((a, b) => rank(a) - rank(b) || b.workflows.length - a.workflows.length);
}

/** Whether only the surroundings, such as a console that cannot be reached, kept the sweep from passing. */
export function failedBySurroundings({ suite, workflows, leftBehind }: SweepResult): boolean {
  if (leftBehind.length > 0) return false;
  if (suite.error) return isSurroundingsCode(suite.error.code);
  const isBlameless = (code: string) => isSurroundingsCode(code) || code === 'job_lost' || code === 'worker_lost';
  return workflows.every(({ verdict, cause }) => verdict !== 'fail' || isBlameless(cause.code));
}
