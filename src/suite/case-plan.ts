import { type ExistenceOptions, existenceOf } from '../catalog/lookup.js';
import { type PlanOptions, planWorkflow } from '../catalog/plan.js';
import type { RunPlan } from '../catalog/plan-types.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import type { SetOption } from '../workflow/field-values.js';

/** A workflow and its values. It is planned when its turn comes, so a long suite holds few plans at a time. */
export interface RunSpec extends ExistenceOptions {
  definition: WorkflowDefinition;
  params: Record<string, unknown>;
  set?: SetOption;
  always?: boolean;
}

export interface CaseSpec {
  runs: RunSpec[];
  teardown: RunSpec[];
}

export interface CasePlan {
  runs: RunPlan[];
  teardown: { plan: RunPlan; always: boolean }[];
}

export type PlanSettings = Omit<PlanOptions, 'params'>;

/** Each plan also masks `secrets` and those of the others, since a page may show what an earlier run typed. */
export async function planCase(spec: CaseSpec, settings: PlanSettings, secrets: string[] = []): Promise<CasePlan> {
  const plan = (run: RunSpec) =>
    planWorkflow(run.definition, { ...settings, ...existenceOf(run), params: run.params, set: run.set });
  const runs = await Promise.all(spec.runs.map(plan));
  const teardown = await Promise.all(
    spec.teardown.map(async (run) => ({ plan: await plan(run), always: run.always === true })),
  );
  const plans = [...runs, ...teardown.map((entry) => entry.plan)];
  for (const secret of [...secrets, ...plans.flatMap((each) => each.secrets.values)]) {
    for (const each of plans) each.secrets.add(secret);
  }
  return { runs, teardown };
}
