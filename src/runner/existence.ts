// `if_exists` and `if_missing` during a run: looks for each object, and decides which steps are left out.

import { PageFailure } from '../browser/failure.js';
import type { WorkflowScope } from '../browser/requests.js';
import { firstNavigateOf, givesInput, namesOf, stepsAfterList, withChildren, withSubSteps } from '../catalog/lookup.js';
import type { PlannedCondition, PlannedLookup, PlannedStep, PlannedWorkflow } from '../catalog/plan-types.js';
import { inheritedCode, isSurroundingsCode, SurroundingsError, ToolError } from '../core/errors.js';
import type { BoundStep } from '../workflow/bound-step.js';
import type { BrowserLink } from './browser-link.js';
import { type Outline, withDescendants } from './outline.js';
import type { ResultBuilder } from './result-builder.js';
import type { LookupResult, WorkflowRunResult } from './types.js';

/** Runs these steps as a check. */
type Trial = (create: PlannedWorkflow) => Promise<WorkflowRunResult>;

export class Existence {
  readonly #actions = new Map<PlannedWorkflow, LookupResult['action']>();

  /** With no `trial` the run is itself a check, in which nothing is deleted. */
  constructor(
    private readonly outline: Outline,
    private readonly browser: BrowserLink,
    private readonly results: ResultBuilder,
    private readonly trial?: Trial,
  ) {}

  /** A delete may open its list by waiting for the very row that is allowed to be missing. */
  waitFor({ lookup }: PlannedWorkflow, step: PlannedStep, { waitFor }: BoundStep): BoundStep['waitFor'] {
    if (step.id !== lookup?.list.id || lookup.kind !== 'delete' || !waitFor) return waitFor;
    const name = lookup.condition.subject(this.results.extracted)?.value;
    const hasPlaceholder = /\{\w+\}|<\w+>/.test(String(step.definition.wait_for));
    return name && hasPlaceholder && JSON.stringify(waitFor).includes(name) ? undefined : waitFor;
  }

  /** `--from` or a `when` may pass over the step that opens the list. */
  beforeStep(planned: PlannedWorkflow, step: PlannedStep): void {
    if (planned.lookup && !this.#actions.has(planned) && givesInput(step))
      throw unknown('the object', `the step "${planned.lookup.list.id}", which opens the list, did not run`);
  }

  async afterStep(planned: PlannedWorkflow, step: PlannedStep, timeoutMs: number): Promise<void> {
    const { lookup } = planned;
    if (step.id === lookup?.list.id) await this.#decide(planned, lookup, timeoutMs);
    if (step.id !== lookup?.recreate?.reopen.id) return;
    const { object, found } = await this.#find(lookup, timeoutMs);
    if (found)
      throw new PageFailure('assertion_failed', { expected: `"${object}" to be deleted`, found: 'it is still listed' });
  }

  isSkipped(planned: PlannedWorkflow): boolean {
    return this.#actions.get(planned) === 'skip';
  }

  /** The old row and its delete are no evidence for the create that follows them. */
  withoutDelete(planned: PlannedWorkflow, scope: WorkflowScope): WorkflowScope {
    const { lookup } = planned;
    if (!lookup?.recreate) return scope;
    const ids = new Set(withDescendants(lookup.recreate.remove).map(({ id }) => id));
    if (this.#actions.get(planned) === 'recreate') ids.add(lookup.list.id);
    const keep = (steps: string[]): string[] => steps.filter((id) => !ids.has(id));
    const { own, all, sameResource } = scope.span;
    return { ...scope, span: { own: keep(own), all: keep(all), sameResource: keep(sameResource) } };
  }

  /** Enters the postconditions that a skip has answered or made pointless, and returns those still to be checked. */
  openPostconditions(planned: PlannedWorkflow, { span }: WorkflowScope): PlannedCondition[] {
    const { extracted } = this.results;
    const isAnswered = ({ claim, subject }: PlannedCondition): boolean => {
      const name = subject(extracted)?.value ?? '';
      const names = (each: PlannedWorkflow) => [
        ...namesOf(each, 'create', extracted),
        ...namesOf(each, 'delete', extracted),
      ];
      const last = withChildren(planned)
        .slice(1)
        .findLast((child) => names(child).includes(name));
      if (!last?.lookup || !this.isSkipped(last)) return false;
      return last.lookup.condition.claim === claim && span.sameResource.includes(last.lookup.list.id);
    };
    if (this.#actions.size === 0) return planned.postconditions;
    const isSkipped = this.isSkipped(planned);
    return planned.postconditions.filter((condition) => {
      if ((isSkipped && condition === planned.lookup?.condition) || isAnswered(condition))
        this.results.judge(condition, { status: 'verified' });
      else if (isSkipped) this.results.expect(condition, 'the workflow was skipped');
      else return true;
      return false;
    });
  }

  async #decide(planned: PlannedWorkflow, lookup: PlannedLookup, timeoutMs: number): Promise<void> {
    const { kind, list, recreate } = lookup;
    const { object, found } = await this.#find(lookup, timeoutMs);
    const applies = found === (kind === 'create') && !this.#isChildsWork(planned, lookup, object);
    const action = applies ? lookup.action : 'run';
    this.#actions.set(planned, action);
    const resource = [planned.workflow.resource].flat().join(', ');
    this.results.lookups.push({ stepId: list.id, resource, object, found, action });
    if (action === 'skip') {
      this.outline.skipOnly(stepsAfterList(planned, lookup));
      for (const condition of planned.preconditions.filter(({ claim }) => claim === 'row-present'))
        this.results.expect(condition, 'the workflow was skipped');
    }
    if (!recreate) return;
    const added = withSubSteps(planned.steps).filter(
      ({ id }) => id === recreate.remove.id || id === recreate.reopen.id,
    );
    if (action === 'recreate' && this.trial) demandWrite(await this.trial(createOnly(planned, lookup)));
    else for (const step of added) this.outline.skip(step);
  }

  /** A composite's own steps may go on with an object that one of its children has only just made. */
  #isChildsWork(planned: PlannedWorkflow, { kind, list }: PlannedLookup, object: string): boolean {
    const { extracted, steps } = this.results;
    const urlOf = (step: PlannedStep) => Reflect.get(step.bind(extracted), 'url');
    return withChildren(planned)
      .slice(1)
      .some((child) => {
        const opens = firstNavigateOf(child);
        const hasRun = steps.some(({ stepId, status }) => stepId === opens?.id && status === 'pass');
        if (!opens || !hasRun || this.isSkipped(child)) return false;
        return namesOf(child, kind, extracted).includes(object) && urlOf(opens) === urlOf(list);
      });
  }

  async #find({ condition }: PlannedLookup, timeoutMs: number): Promise<{ object: string; found: boolean }> {
    const row = condition.subject(this.results.extracted);
    if (!row) throw unknown('the object', 'its name has no value yet');
    if (!this.browser.isWatching) throw unknown(`"${row.value}"`, 'this browser tool cannot read a whole list');
    const { listed } = await this.browser.send({ action: 'find_row', row, timeoutMs });
    if (listed.answer !== 'unknown') return { object: row.value, found: listed.answer === 'yes' };
    // A login form in place of the list has its own error and exit code.
    await this.browser.send({ action: 'check_login', timeoutMs });
    throw unknown(`"${row.value}"`, listed.why);
  }
}

/** The old object goes only once the create has got as far as its write. */
function demandWrite({ error, held = [] }: WorkflowRunResult): void {
  if (!error && held.length > 0) return;
  const message = `the trial of the create failed, so nothing was deleted:\n${error?.message ?? 'it sent no write'}`;
  const code = error?.code ?? 'nothing_written';
  throw isSurroundingsCode(code)
    ? new SurroundingsError(code, message)
    : new ToolError(inheritedCode(code, 'step_failed'), message);
}

function unknown(object: string, why: string): PageFailure {
  return new PageFailure('existence_unknown', { expected: `to learn whether ${object} exists`, found: why });
}

/** The workflow's own steps as they were written, with no lookup and no child. */
function createOnly(planned: PlannedWorkflow, { recreate }: PlannedLookup): PlannedWorkflow {
  const own = (steps: PlannedStep[]): PlannedStep[] =>
    steps.flatMap((step) => {
      if (step.id === recreate?.reopen.id) return [];
      return step.child ? own(step.subSteps) : { ...step, subSteps: own(step.subSteps) };
    });
  return { ...planned, steps: own(planned.steps), lookup: undefined };
}
