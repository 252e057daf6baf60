import type { ResolvedParam, RunPlan } from '../catalog/plan-types.js';
import { isSecretName, MASK, type Secrets } from '../core/secrets.js';
import { maskDetail, maskResult, maskStep } from '../runner/masking.js';
import type { FailureDetail, RunEvent, StepResult, WorkflowRunResult } from '../runner/types.js';

export interface RecordedStep extends StepResult {
  description?: string;
  /** How many child workflows lie above it. */
  depth: number;
  /** Since the run's first step. */
  startMs: number;
}

/** All that a report shows of one run: plain data, with no secret in it. Screenshots are named by their paths. */
export interface RunRecord extends WorkflowRunResult {
  steps: RecordedStep[];
  /** ISO 8601. */
  startedAt: string;
  file?: string;
  baseUrl?: string;
  params: ResolvedParam[];
  failure?: FailureDetail;
}

/** Give `onEvent` to the run, and its result to `finish`. */
export class RunRecorder {
  readonly #plan: RunPlan;
  readonly #startedAt = new Date().toISOString();
  readonly #steps: Pick<RecordedStep, 'description' | 'depth' | 'startMs'>[] = [];
  #firstStepAt: number | undefined;
  #failure: FailureDetail | undefined;

  constructor(plan: RunPlan) {
    this.#plan = plan;
  }

  readonly onEvent = (event: RunEvent): void => {
    if (event.type === 'failure') this.#failure ??= event.failure;
    if (event.type !== 'step-start' && event.type !== 'step-end') return;
    const { index, description, depth } = event.step;
    this.#firstStepAt ??= performance.now();
    this.#steps[index] ??= { description, depth, startMs: Math.round(performance.now() - this.#firstStepAt) };
  };

  finish(result: WorkflowRunResult): RunRecord {
    const { secrets, params, baseUrl, location } = this.#plan;
    // A secret that `extract` stored is for the result's `outputs` alone.
    const outputs = Object.entries(result.outputs).map(([name, value]) => [name, isSecretName(name) ? MASK : value]);
    return {
      ...result,
      steps: result.steps.map((step, index) => ({ depth: 0, startMs: 0, ...this.#steps[index], ...step })),
      outputs: secrets.maskDeep(Object.fromEntries(outputs)),
      startedAt: this.#startedAt,
      file: location.file,
      baseUrl,
      params: params.map((param) => ({ ...param, value: secrets.maskDeep(param.value) })),
      failure: this.#failure,
    };
  }
}

/** Masks a record again, for secrets that became known after its run. */
export function maskRecord<Run extends RunRecord>(run: Run, secrets: Secrets): Run {
  return {
    ...run,
    ...maskResult(run, secrets),
    steps: run.steps.map((step) => ({
      ...step,
      ...maskStep(step, secrets),
      description: step.description && secrets.mask(step.description),
    })),
    baseUrl: run.baseUrl && secrets.mask(run.baseUrl),
    params: run.params.map((param) => ({ ...param, value: secrets.maskDeep(param.value) })),
    failure: run.failure && maskDetail(run.failure, secrets),
  };
}

/** The picture of the page at the moment when the run failed. */
export function failureScreenshot(run: RunRecord): string | undefined {
  return (
    run.failure?.screenshotPath ??
    run.steps.findLast((step) => step.status === 'fail' && step.screenshotPath)?.screenshotPath
  );
}

/** The page's DOM at that moment. */
export function failureSnapshot(run: RunRecord): string | undefined {
  return (
    run.failure?.snapshotPath ?? run.steps.findLast((step) => step.status === 'fail' && step.snapshotPath)?.snapshotPath
  );
}
