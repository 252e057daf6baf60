// Keeps a teardown away from the objects that a case run with `if_exists` did not make.

import {
  firstNavigateOf,
  givesInput,
  kindOfOperation,
  namesOf,
  stepsAfterList,
  withChildren,
  withSubSteps,
} from '../catalog/lookup.js';
import type { PlannedStep, PlannedWorkflow, RunPlan } from '../catalog/plan-types.js';
import type { Attempted } from './teardown-rules.js';

/** With no names it stands for any object of its resources. */
interface Target {
  resources: string[];
  names: string[];
  list?: PlannedStep;
}

/** The teardown without its deletes of such objects. It has no `plan` if nothing is left, and no `reason` if all is. */
export function spareExisting(teardown: RunPlan, runs: Attempted[]): { plan?: RunPlan; reason?: string } {
  const kept = notMadeBy(runs);
  const spared = new Set<Target>();
  const givenName = teardown.params.find(({ name }) => name === 'name')?.value.toString();

  function removesKept(planned: PlannedWorkflow): boolean {
    const kind = kindOfOperation(planned.workflow);
    if (kind === 'create' || kind === 'other' || !withSubSteps(planned.steps).some(givesInput)) return false;
    const target = targetOf(planned, 'delete');
    if (target.names.length === 0 && planned === teardown && givenName) target.names.push(givenName);
    const hits = kept.filter((each) => isSame(each, target));
    for (const hit of hits) spared.add(hit);
    return hits.length > 0;
  }

  function pruneStep(step: PlannedStep): PlannedStep {
    if (step.child && removesKept(step.child)) return skipped(step);
    return { ...step, child: step.child && prune(step.child), subSteps: step.subSteps.map(pruneStep) };
  }

  function prune<Planned extends PlannedWorkflow>(planned: Planned): Planned {
    if (withChildren(planned).length === 1) return planned;
    const steps = planned.steps.map(pruneStep);
    const names = [...spared].flatMap((each) => each.names);
    const postconditions = planned.postconditions.filter(
      ({ claim, subject }) => claim !== 'row-absent' || !names.includes(subject({})?.value ?? ''),
    );
    return { ...planned, steps, postconditions };
  }

  if (kept.length === 0) return { plan: teardown };
  const plan = removesKept(teardown) ? undefined : prune(teardown);
  if (spared.size === 0) return { plan: teardown };
  const objects = [...spared].map(({ resources, names }) => [resources.join(', '), ...names].join(' '));
  const reason = teardown.secrets.mask(`The case did not make ${objects.join('; ')}, so the teardown leaves it.`);
  const hasWork = plan && withChildren(plan).some(({ steps }) => withSubSteps(steps).some(givesInput));
  return { plan: hasWork ? { ...plan, warnings: [...plan.warnings, reason] } : undefined, reason };
}

/** The objects that were there before, and those that the case never got to look for. */
function notMadeBy(runs: Attempted[]): Target[] {
  const [made, kept]: [Target[], Target[]] = [[], []];
  for (const { plan, result } of runs) {
    for (const planned of withChildren(plan).toReversed()) {
      const { lookup, workflow } = planned;
      const target = targetOf(planned, 'create');
      if (lookup?.kind !== 'create') {
        if (kindOfOperation(workflow) === 'create' && result?.status === 'pass') made.push(target);
        continue;
      }
      const seen = result?.lookups?.find(({ stepId }) => stepId === lookup.list.id);
      const name = lookup.condition.subject(result?.outputs ?? {})?.value;
      const isRefused = result?.writes.some(
        ({ stepId, status }) => status === 409 && stepsAfterList(planned, lookup).some(({ id }) => id === stepId),
      );
      const own = { ...target, names: name === undefined ? [] : [name] };
      if (seen?.found === false && !isRefused) made.push(own);
      else kept.push(own);
    }
  }
  // A later run of the case may find what an earlier one made.
  const isMade = (target: Target) =>
    made.some((each) => each.names.length > 0 && target.names.length > 0 && isSame(each, target, true));
  return kept.filter((target) => !isMade(target));
}

function targetOf(planned: PlannedWorkflow, kind: 'create' | 'delete'): Target {
  return {
    resources: [planned.workflow.resource].flat(),
    names: namesOf(planned, kind, {}),
    list: firstNavigateOf(planned),
  };
}

/** In doubt two targets are the same, unless `surely`. */
function isSame(a: Target, b: Target, surely = false): boolean {
  const sharesName = a.names.length === 0 || b.names.length === 0 || a.names.some((name) => b.names.includes(name));
  const [first, second] = [a, b].map(({ list }) => list?.preview && Reflect.get(list.preview, 'url'));
  // One address with other values in it, such as another namespace, is another list.
  const isOtherList = first !== second && (surely || a.list?.definition.url === b.list?.definition.url);
  return sharesName && !isOtherList && a.resources.some((resource) => b.resources.includes(resource));
}

function skipped(step: PlannedStep): PlannedStep {
  return { ...step, skipped: true, child: undefined, subSteps: step.subSteps.map(skipped) };
}
