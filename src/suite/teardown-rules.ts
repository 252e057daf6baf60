import { kindOfOperation } from '../catalog/lookup.js';
import type { PlannedStep, PlannedWorkflow, RunPlan } from '../catalog/plan-types.js';
import type { WorkflowRunResult, WriteRecord } from '../runner/types.js';

const CONFLICT = 409;

/** What a workflow works on. A child's values are not known here, so it stands for any object of its kind. */
interface Subject {
  resources: string[];
  values: Map<string, string>;
}

/** A run of a case. One after the first failure has no result. */
export interface Attempted {
  plan: RunPlan;
  result?: WorkflowRunResult;
}

/** Why this teardown must not run, if it could remove something that the case did not make. */
export function reasonToSkip(teardown: RunPlan, runs: Attempted[]): string | undefined {
  if (runs.every(({ result }) => result?.status === 'pass')) return undefined;
  if (runs.some(({ result }) => result?.held)) return 'This was a check, so the case made nothing.';
  const writes = runs.flatMap(({ result }) => result?.writes ?? []);
  if (writes.length === 0) return 'The case failed, and no write of it was seen.';
  if (writes.every(isRefused)) return 'Every write of the case was refused.';
  // The case made something, but perhaps not this: a login is a write too, and so is the first of two creates.
  const own = subjectOf(teardown);
  const children = childrenOf(teardown.steps).map(({ child }) => childSubject(child));
  if (children.length === 0 && runs.some((run) => hasMade(run) && isSame(subjectOf(run.plan), own))) return undefined;
  const spared = runs.flatMap(notMade).find((subject) => [own, ...children].some((other) => isSame(subject, other)));
  return (
    spared &&
    `The case did not make ${[spared.resources.join(', '), spared.values.get('name') ?? ''].join(' ').trim()}.`
  );
}

/** A write that was never answered may have been applied. */
function isRefused({ status }: WriteRecord): boolean {
  return status !== null && status >= 400;
}

function hasMade(run: Attempted): boolean {
  return creates(run.plan) && notMade(run).length === 0;
}

function notMade({ plan, result }: Attempted): Subject[] {
  if (result?.status === 'pass') return [];
  const writes = result?.writes ?? [];
  if (creates(plan) && writes.every(isRefused)) return [subjectOf(plan)];
  // Among accepted writes, only a conflict proves that the object was there before.
  const conflict = writes.findLast(({ status }) => status === CONFLICT);
  if (!conflict) return [];
  const inner = childrenOf(plan.steps).findLast(({ id }) => conflict.stepId.startsWith(`${id}/`))?.child;
  if (inner) return creates(inner) ? [childSubject(inner)] : [];
  return creates(plan) ? [subjectOf(plan)] : [];
}

function creates({ workflow }: PlannedWorkflow): boolean {
  return kindOfOperation(workflow) === 'create';
}

function subjectOf(plan: RunPlan): Subject {
  return { ...childSubject(plan), values: new Map(plan.params.map(({ name, value }) => [name, String(value)])) };
}

function childSubject({ workflow }: PlannedWorkflow): Subject {
  return { resources: [workflow.resource].flat(), values: new Map() };
}

function isSame(a: Subject, b: Subject): boolean {
  const valuesAgree = [...a.values].every(([name, value]) => (b.values.get(name) ?? value) === value);
  return valuesAgree && a.resources.some((resource) => b.resources.includes(resource));
}

/** Outer ones first. */
function childrenOf(steps: PlannedStep[]): { id: string; child: PlannedWorkflow }[] {
  return steps.flatMap(({ id, child, subSteps }) => [
    ...(child ? [{ id, child }, ...childrenOf(child.steps)] : []),
    ...childrenOf(subSteps),
  ]);
}
