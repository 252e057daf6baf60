import type { PlannedCondition, PlannedStep, PlannedWorkflow } from '../catalog/plan-types.js';
import { InputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { hasTrait } from '../workflow/actions.js';

/** A step, then all that run under it. */
export function withDescendants(step: PlannedStep): PlannedStep[] {
  return [step, ...[...(step.child?.steps ?? []), ...step.subSteps].flatMap(withDescendants)];
}

/** A plan's steps in the order that they start. */
export class Outline {
  readonly steps: PlannedStep[];
  /** The pre- and postconditions of the workflow and of its children. */
  readonly conditions: PlannedCondition[];
  readonly #passedOver = new Set<PlannedStep>();

  constructor(plan: PlannedWorkflow, from: string | undefined) {
    this.steps = plan.steps.flatMap(withDescendants);
    this.conditions = [plan, ...this.steps.flatMap(({ child }) => child ?? [])].flatMap((each) => [
      ...each.preconditions,
      ...each.postconditions,
    ]);
    if (from === undefined) return;
    const start = this.steps.find(({ id, leadsTo }) => id === from || leadsTo === from);
    if (!start) {
      const suggestion = didYouMean(
        from,
        this.steps.map(({ id }) => id),
      );
      throw new InputError('unknown_step', `${plan.workflow.id} has no step "${from}". ${suggestion ?? ''}`.trim());
    }
    for (const step of this.steps.slice(0, this.steps.indexOf(start))) {
      const leadsToStart = step.child?.steps.flatMap(withDescendants).includes(start);
      if (!leadsToStart) this.#passedOver.add(step);
    }
  }

  /** Only a run that opens its own first page can be run again from another page, such as the one a login ends on. */
  get canStartOver(): boolean {
    const first = this.steps.find((step) => !step.skipped && (step.when || !step.child));
    return (
      first !== undefined && !first.when && !this.isSkipped(first) && hasTrait(first.definition.action, 'opensPage')
    );
  }

  /** For a step whose `when` is false. */
  skip(step: PlannedStep): void {
    for (const each of withDescendants(step)) this.#passedOver.add(each);
  }

  /** Leaves out these steps, but not the child workflows under them. */
  skipOnly(steps: PlannedStep[]): void {
    for (const step of steps) this.#passedOver.add(step);
  }

  isSkipped(step: PlannedStep): boolean {
    return step.skipped || this.#passedOver.has(step);
  }
}
