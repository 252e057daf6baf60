import { WriteHeld } from '../browser/gate/gate.js';
import type { HeldWrite } from '../browser/gate/held-write.js';
import { leavesOf } from '../browser/proof/content.js';
import type { RunEvidence } from '../browser/proof/evidence.js';
import { LIMITS } from '../browser/proof/limits.js';
import type { PlannedStep, PlannedWorkflow } from '../catalog/plan-types.js';
import { codeOf } from '../core/errors.js';
import { hasTrait } from '../workflow/actions.js';
import type { BrowserLink } from './browser-link.js';
import { ConditionFailure } from './conditions.js';
import { withDescendants } from './outline.js';
import type { ResultBuilder } from './result-builder.js';
import type { CheckFindings } from './types.js';

/** The ways in which a step fails when an object is not there. */
const MISSING = ['not_found', 'option_not_found', 'precondition_failed', 'assertion_failed', 'postcondition_failed'];

/** What a check adds to a run: where each workflow ends, and which of the later steps can still be tried. */
export class Check {
  readonly #held: HeldWrite[] = [];
  readonly #unknown: { stepId: string; needs: string }[] = [];
  /** Those that a held write, or a missing object, has ended. */
  readonly #ended = new Set<PlannedWorkflow>();
  /** The page is not the one that the next step expects, until a step opens another. */
  #isPageLost = false;

  /** `unapplied` has the names of the objects that held writes would have made, and gains this run's. */
  constructor(
    private readonly browser: BrowserLink,
    private readonly results: ResultBuilder,
    private readonly unapplied = new Set<string>(),
  ) {}

  /** A step that runs a child is always entered, since the child may open a page of its own. */
  tries(step: PlannedStep, workflow: PlannedWorkflow): boolean {
    if (step.child) return !(this.#isPageLost && step.when);
    if (this.#ended.has(workflow)) return false;
    if (hasTrait(step.definition.action, 'opensPage') && !step.when) this.#isPageLost = false;
    return !this.#isPageLost;
  }

  /** Enters a step that the run did not get to, and the steps of its child. */
  listIfNotTried(step: PlannedStep, depth: number): void {
    if (this.results.hasEntered(step)) return;
    this.results.passOver(step, depth, step.skipped ? undefined : 'not tried');
    for (const inner of step.child?.steps.flatMap(withDescendants) ?? []) this.listIfNotTried(inner, depth + 1);
  }

  /** Whether a workflow's outcome can be judged: it, and every workflow under it, ran to the end. */
  isWhole(workflow: PlannedWorkflow): boolean {
    const children = workflow.steps.flatMap(withDescendants).flatMap(({ child }) => child ?? []);
    return !this.#isPageLost && ![workflow, ...children].some((each) => this.#ended.has(each));
  }

  get isPageLost(): boolean {
    return this.#isPageLost;
  }

  /** Ends the workflow if the error is a held write, or the lack of what one would have made. Else throws it. */
  async absorb(error: unknown, workflow: PlannedWorkflow, step?: PlannedStep): Promise<void> {
    if (error instanceof WriteHeld) {
      this.#held.push(error.write);
      this.results.cutShort(step, error.write.stepId, 'held');
      for (const name of this.#namesMadeBy(workflow)) this.unapplied.add(name);
    } else {
      const needs = this.#missingObject(error, step);
      const stepId = (step ?? workflow.steps.at(-1))?.id;
      if (needs === undefined || stepId === undefined) throw error;
      this.#unknown.push({ stepId, needs });
      this.results.cutShort(step, step?.id, 'unknown until applied');
      if (error instanceof ConditionFailure) this.results.expect(error.condition, 'it is unknown until applied');
      for (const name of this.#namesMadeBy(workflow)) this.unapplied.add(name);
    }
    this.#ended.add(workflow);
    this.#isPageLost = true;
    await this.browser.send({ action: 'after_hold', timeoutMs: LIMITS.firstWaitMs });
  }

  /** Nothing but reads and logins left the browser, whatever the page was given. */
  findings(evidence: RunEvidence): RunEvidence & CheckFindings {
    const notTried = this.results.steps.filter(({ note }) => note === 'not tried').map(({ stepId }) => stepId);
    const nothing = { sideEffects: 'none', changed: false, proof: 'none' } as const;
    return {
      ...evidence,
      ...nothing,
      held: this.#held,
      notTried,
      unknown: this.#unknown,
      dropped: this.browser.dropped,
    };
  }

  /** What its row postcondition names or, with none, what it types into a field for a name. */
  #namesMadeBy({ workflow, postconditions, steps }: PlannedWorkflow): string[] {
    if (['read', 'delete'].includes(workflow.operation)) return [];
    const rows = postconditions.filter(({ claim }) => claim === 'row-present');
    const named = rows.flatMap((row) => row.subject(this.results.extracted)?.value ?? []);
    if (named.length > 0 || workflow.operation === 'update') return named;
    return steps.flatMap(({ preview, definition }) =>
      preview?.action === 'fill' && /\{\w*name\}/i.test(String(definition.value)) ? preview.value : [],
    );
  }

  #missingObject(error: unknown, step?: PlannedStep): string | undefined {
    if (!MISSING.includes(codeOf(error) ?? '')) return undefined;
    const { extracted } = this.results;
    const sought =
      error instanceof ConditionFailure
        ? [error.condition.subject(extracted)?.value]
        : step && soughtBy(step, error, extracted);
    return [...this.unapplied].find((name) => sought?.includes(name));
  }
}

/** The texts that a step looked for on the page. What it only types need not be there. */
function soughtBy(step: PlannedStep, error: unknown, extracted: Record<string, string>): string[] {
  const { value, values, ...rest }: Record<string, unknown> = step.bind(extracted);
  return leavesOf(codeOf(error) === 'option_not_found' ? [value, values] : rest);
}
