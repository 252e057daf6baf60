import type { RunEvidence } from '../browser/proof/evidence.js';
import type { PlannedCondition, PlannedStep, RunPlan } from '../catalog/plan-types.js';
import { messageOf } from '../core/errors.js';
import { silentLog } from '../core/log.js';
import { isSecretName, Secrets } from '../core/secrets.js';
import { maskDetail, maskResult, maskStep } from './masking.js';
import type {
  CheckFindings,
  ConditionResult,
  FailureDetail,
  FieldChange,
  LookupResult,
  PlayOptions,
  RunData,
  RunEvent,
  StepInfo,
  StepResult,
  WorkflowRunResult,
} from './types.js';

export interface Entry {
  step: PlannedStep;
  info: StepInfo;
  result: StepResult;
  startedAt: number;
  isOpen: boolean;
}

/** The record of one run. All that leaves it, as an event or as the result, has its secrets masked. */
export class ResultBuilder {
  readonly extracted: Record<string, string> = Object.create(null);
  readonly lookups: LookupResult[] = [];
  readonly #entries: Entry[] = [];
  readonly #conditions = new Map<PlannedCondition, ConditionResult>();
  readonly #data = new Map<string, RunData[string]>();
  readonly #set: FieldChange[] = [];
  readonly #warnings = new Set<string>();
  readonly #givenSecrets = new Secrets();
  readonly #startedAt = performance.now();
  #failure: Pick<WorkflowRunResult, 'error' | 'failedAtStep'> | undefined;

  constructor(
    private readonly plan: RunPlan,
    private readonly total: number,
    private readonly options: PlayOptions,
  ) {
    for (const secret of plan.secrets.values) this.#givenSecrets.add(secret);
    for (const warning of plan.warnings) this.warn(warning);
  }

  infoOf({ id: stepId, definition: { action }, description, location }: PlannedStep, depth: number): StepInfo {
    const shown = description && this.plan.secrets.mask(description);
    return { stepId, action, description: shown, index: this.#entries.length, total: this.total, depth, location };
  }

  passOver(step: PlannedStep, depth: number, note?: StepResult['note']): void {
    const entry = this.#add(step, depth, 'skipped');
    if (note) entry.result.note = note;
    this.#announceEnd(entry);
  }

  /** A check ends a workflow during `running`, because of the step `stepId`, which may be an earlier one. */
  cutShort(running: PlannedStep | undefined, stepId: string | undefined, note: StepResult['note']): void {
    const cause = this.#entries.findLast(({ step }) => step.id === stepId);
    if (cause) cause.result.note = note;
    const entry = this.#entries.findLast(({ step, isOpen }) => step === running && isOpen);
    if (!entry) return;
    entry.result.note ??= 'not tried';
    if (entry.result.note !== 'held') entry.result.status = 'skipped';
    this.end(entry);
  }

  hasEntered(planned: PlannedStep): boolean {
    return this.#entries.some(({ step }) => step === planned);
  }

  start(step: PlannedStep, depth: number): Entry {
    const entry = this.#add(step, depth, 'pass');
    entry.isOpen = true;
    this.#emit({ type: 'step-start', step: entry.info });
    this.#notify(() => this.options.onStepStart?.(this.#mask(step.definition), entry.info.index));
    return entry;
  }

  end(entry: Entry, error?: string): void {
    if (entry.isOpen) entry.result.durationMs = Math.round(performance.now() - entry.startedAt);
    entry.isOpen = false;
    if (error !== undefined) Object.assign(entry.result, { status: 'fail', error });
    this.#announceEnd(entry);
  }

  /** The innermost step that is running, or where a fault came out late, the earlier step that it goes back to. */
  failedStep(stepId: string | undefined): Entry | undefined {
    const named = this.#entries.findLast(({ step, result }) => step.id === stepId && result.status !== 'skipped');
    return named ?? this.#entries.findLast(({ isOpen }) => isOpen);
  }

  fail(failedStep: Entry | undefined, message: string, failure: FailureDetail): void {
    const last = this.#entries.at(-1);
    // A step that was only waiting when an earlier step's failure showed has neither passed nor failed, so it is
    // dropped.
    if (last?.isOpen && last !== failedStep && !last.step.child) this.#entries.pop();
    this.#failure = { error: { code: failure.code, message }, failedAtStep: failedStep?.step.id };
    if (failedStep) this.end(failedStep, message);
    for (const parent of this.#entries.filter(({ isOpen }) => isOpen).reverse()) this.end(parent, message);
    this.#emit({ type: 'failure', failure: maskDetail(failure, this.plan.secrets) });
  }

  store(name: string, value: string): void {
    this.extracted[name] = value;
    if (isSecretName(name)) this.plan.secrets.add(value);
    this.options.onExtract?.(name, value);
  }

  storeData(name: string, value: RunData[string]): void {
    this.#data.set(name, value);
  }

  noteSet(change: FieldChange): void {
    this.#set.push(change);
  }

  addSecret(value: string): void {
    for (const secrets of [this.plan.secrets, this.#givenSecrets]) secrets.add(value);
  }

  warn(message: string): void {
    if (this.#warnings.has(message)) return;
    this.#warnings.add(message);
    this.#emit({ type: 'warning', message: this.#mask(message) });
  }

  /** A condition is unchecked until it is judged. */
  expect(condition: PlannedCondition, reason: string): void {
    this.#conditions.set(condition, { name: condition.name, status: 'unchecked', reason });
  }

  judge(condition: PlannedCondition, outcome: Omit<ConditionResult, 'name'>): void {
    this.#conditions.set(condition, { name: condition.name, ...outcome });
    this.#emit({ type: 'condition', condition: { name: condition.name, ...outcome } });
  }

  get steps(): StepResult[] {
    return this.#entries.map((entry) => entry.result);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  result(evidence: RunEvidence & Partial<CheckFindings>): WorkflowRunResult {
    const { workflow, secrets, params, postconditions } = this.plan;
    // A secret that a step extracts is the run's product. One that the run was given never comes out.
    const outputs = Object.entries(this.extracted).map(([name, value]): [string, string] => [
      name,
      (isSecretName(name) ? this.#givenSecrets : secrets).mask(value),
    ]);
    const named = postconditions
      .map((condition) => condition.claim && condition.subject(this.extracted)?.value)
      .find(Boolean);
    const object = named || params.find(({ name }) => name === 'name')?.value.toString();
    const result: WorkflowRunResult = {
      workflowId: workflow.id,
      label: workflow.label,
      operation: workflow.operation,
      resource: [workflow.resource].flat().join(', '),
      ...(object !== undefined && { object }),
      status: this.#failure ? 'fail' : evidence.held?.length || evidence.unknown?.length ? 'checked' : 'pass',
      totalDurationMs: Math.round(performance.now() - this.#startedAt),
      steps: this.steps,
      ...(this.#failure?.failedAtStep === undefined ? {} : { failedAtStep: this.#failure.failedAtStep }),
      ...(this.#failure && { error: this.#failure.error }),
      conditions: [...this.#conditions.values()],
      ...(this.lookups.length > 0 && { lookups: this.lookups }),
      ...evidence,
      ...(this.#failure && { proof: 'none' }),
      outputs: {},
      ...(this.#set.length > 0 && { set: this.#set }),
      ...(this.#data.size > 0 && { data: Object.fromEntries(this.#data) }),
      warnings: [...this.#warnings],
    };
    return { ...maskResult(result, secrets), outputs: Object.fromEntries(outputs) };
  }

  #add(step: PlannedStep, depth: number, status: StepResult['status']): Entry {
    const result = { stepId: step.id, action: step.definition.action, status, durationMs: 0 };
    const entry = { step, info: this.infoOf(step, depth), result, startedAt: performance.now(), isOpen: false };
    this.#entries.push(entry);
    return entry;
  }

  #announceEnd({ info, result }: Entry): void {
    const masked = maskStep(result, this.plan.secrets);
    this.#emit({ type: 'step-end', step: info, result: masked });
    this.#notify(() => this.options.onStepComplete?.(masked));
  }

  #emit(event: RunEvent): void {
    const { log = silentLog, onEvent } = this.options;
    const { type, ...fields } = event;
    log[type === 'step-start' ? 'debug' : type === 'failure' ? 'error' : type === 'warning' ? 'warn' : 'info'](
      fields,
      type,
    );
    onEvent?.(event);
  }

  /** A fault in a caller's listener must not leave an operation half done. */
  #notify(listener: () => unknown): void {
    const report = (error: unknown): void => this.warn(`a step listener failed: ${messageOf(error)}`);
    try {
      Promise.resolve(listener()).catch(report);
    } catch (error) {
      report(error);
    }
  }

  #mask<T>(data: T): T {
    return this.plan.secrets.values.length === 0 ? data : this.plan.secrets.maskDeep(data);
  }
}
