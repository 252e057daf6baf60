import { parametersOf, planWorkflow } from '../../../catalog/plan.js';
import type { PlannedCondition, PlannedStep, PlannedWorkflow, RunPlan } from '../../../catalog/plan-types.js';
import { ToolError } from '../../../core/errors.js';
import type { BoundStep } from '../../../workflow/bound-step.js';
import type { WorkflowDefinition } from '../../../workflow/definition.js';
import { isSecretParam, variablesOf } from '../../../workflow/params.js';
import type { RunScope } from '../../engine/skill.js';
import { consoleOf } from '../../nodes/shared-session.js';
import { catalogOf } from '../../skills/browser.js';
import { rowTarget } from '../../skills/sightings.js';
import { StandIns } from './stand-ins.js';

/** One thing that a run of the workflow does. A postcondition about a row is the assert that it comes to. */
export interface Operation {
  step: BoundStep | { action: 'finish' | 'assert-list-page' };
  /** The place of the top-level step that it belongs to. */
  owner: number;
  /** It is that step itself, or one of the postconditions of the workflow which that step runs. */
  role: 'step' | 'postcondition' | 'inner';
  description?: string;
  timeoutMs?: number;
}

/** A workflow as a flat list, with its children in it and a stand-in for each value that a replay brings. */
export interface Replay {
  plan: RunPlan;
  operations: Operation[];
  secrets: string[];
  standIns: StandIns;
}

export async function replayOf(workflow: WorkflowDefinition, run: RunScope): Promise<Replay> {
  const { env, config } = run;
  const catalog = catalogOf(run);
  const secrets = [...parametersOf(workflow, { catalog })]
    .filter(([name, param]) => isSecretParam(name, param))
    .filter(([name, param]) => param.required !== false || variablesOf(name).some((variable) => env[variable]))
    .map(([name]) => name);
  const standIns = new StandIns();
  for (const name of secrets) standIns.add(name);
  const params = { ...standIns.values };
  const baseUrl = await consoleOf(run);
  const plan = await planWorkflow(workflow, {
    params,
    catalog,
    baseUrl,
    env,
    defaults: config.run?.params,
    confined: true,
    strict: config.run?.strict,
  });
  const operations = plan.steps.flatMap((step, owner) => operationsOf(step, { owner, role: 'step' }, standIns));
  return { plan, operations, secrets, standIns };
}

type Place = Pick<Operation, 'owner' | 'role'>;

function operationsOf(planned: PlannedStep, place: Place, standIns: StandIns): Operation[] {
  if (planned.skipped) return [];
  if (planned.when)
    throw new ToolError(
      'not_replayable',
      `The step "${planned.id}" has a "when", which a generated test cannot judge.`,
    );
  const { child, description, timeoutMs, subSteps } = planned;
  const step = planned.bind(standIns.values);
  if (step.action === 'extract' && !step.whole) standIns.add(step.as);
  const inner = (steps: PlannedStep[]) =>
    steps.flatMap((each) => operationsOf(each, { ...place, role: 'inner' }, standIns));
  return [
    ...(child ? [...inner(child.steps), ...endOf(child, place, standIns)] : []),
    { step, description, timeoutMs, ...place },
    ...inner(subSteps),
  ];
}

function endOf({ postconditions }: PlannedWorkflow, { owner, role }: Place, standIns: StandIns): Operation[] {
  const steps = [{ action: 'finish' } as const, ...postconditions.flatMap((each) => checkOf(each, standIns) ?? [])];
  return steps.map((step) => ({ step, owner, role: role === 'step' ? 'postcondition' : 'inner' }));
}

function checkOf({ claim, subject }: PlannedCondition, { values }: StandIns): Operation['step'] | undefined {
  if (claim === 'list-shown') return { action: 'assert-list-page' };
  const hidden = claim === 'row-absent';
  const hasText = hidden || claim === 'row-present' ? subject(values) : undefined;
  if (!hasText) return undefined;
  return { action: 'assert', target: rowTarget(hasText), hidden };
}
