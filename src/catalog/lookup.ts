// Plans `if_exists` and `if_missing`: which object a workflow looks for before it writes, and in which list.

import { InputError } from '../core/errors.js';
import type { Problem } from '../core/problems.js';
import { OPTIONS, type RunOptions } from '../settings/options.js';
import { hasTrait } from '../workflow/actions.js';
import type { WorkflowDefinition, WorkflowStep } from '../workflow/definition.js';
import type { Extracted, PlannedLookup, PlannedStep, PlannedWorkflow } from './plan-types.js';

export type ExistenceOptions = Pick<RunOptions, 'ifExists' | 'ifMissing'>;

/** As files and agents write them. */
export interface ExistenceKeys {
  if_exists?: RunOptions['ifExists'];
  if_missing?: RunOptions['ifMissing'];
}

const KINDS = {
  create: { option: 'ifExists', key: 'if_exists', claim: 'row-present', example: 'resource_name_in_list: {name}' },
  delete: { option: 'ifMissing', key: 'if_missing', claim: 'row-absent', example: 'resource_deleted: {name}' },
} as const;

type Kind = keyof typeof KINDS;

/** Each option from the first source that sets it, so list the nearest first. */
export function existenceOf(...sources: (ExistenceOptions & ExistenceKeys)[]): ExistenceOptions {
  const ifExists = sources.map((each) => each.if_exists ?? each.ifExists).find((value) => value !== undefined);
  const ifMissing = sources.map((each) => each.if_missing ?? each.ifMissing).find((value) => value !== undefined);
  const options = { ...(ifExists !== undefined && { ifExists }), ...(ifMissing !== undefined && { ifMissing }) };
  for (const { option } of Object.values(KINDS)) {
    const { accepts, expected } = OPTIONS[option].type;
    if (option in options && !accepts(options[option]))
      throw new InputError('invalid_option', `${option} must be ${expected}, not ${JSON.stringify(options[option])}.`);
  }
  return options;
}

/** The schema has checked the values. */
export function existenceKeysOf({ if_exists, if_missing }: WorkflowStep): ExistenceKeys {
  return { if_exists, if_missing } as ExistenceKeys;
}

/** What the operation's name says that a workflow does to its object. `other` neither makes nor removes one. */
export function kindOfOperation({ operation }: WorkflowDefinition): Kind | 'other' | undefined {
  if (/^(create|clone|add)\b/i.test(operation)) return 'create';
  if (/^(delete|remove)\b/i.test(operation)) return 'delete';
  return /^(read|list|update|login)\b/i.test(operation) ? 'other' : undefined;
}

/** The reference of the workflow that `recreate` runs. A workflow of several resources has none. */
export function deleteReferenceOf({ resource }: WorkflowDefinition): string | undefined {
  const resources = [resource].flat();
  return resources.length === 1 ? `${resources[0]}/delete` : undefined;
}

/** Steps and their sub-steps in order, without the steps of child workflows. */
export function withSubSteps(steps: PlannedStep[]): PlannedStep[] {
  return steps.flatMap((step) => [step, ...withSubSteps(step.subSteps)]);
}

/** A workflow and all that it runs, outer ones first. */
export function withChildren(planned: PlannedWorkflow): PlannedWorkflow[] {
  return [planned, ...withSubSteps(planned.steps).flatMap(({ child }) => (child ? withChildren(child) : []))];
}

export function firstNavigateOf({ steps }: PlannedWorkflow): PlannedStep | undefined {
  return withSubSteps(steps).find(({ skipped, definition }) => !skipped && definition.action === 'navigate');
}

/** The objects that a workflow's postconditions say it makes, or removes. */
export function namesOf({ postconditions }: PlannedWorkflow, kind: Kind, extracted: Extracted): string[] {
  return postconditions.flatMap(({ claim, subject }) =>
    claim === KINDS[kind].claim ? (subject(extracted)?.value ?? []) : [],
  );
}

export function givesInput({ skipped, definition }: PlannedStep): boolean {
  return !skipped && hasTrait(definition.action, 'sendsInput');
}

/** A composite or a demo is judged by its postconditions, or else by what its children do. */
function kindOf(planned: PlannedWorkflow): Kind | undefined {
  const named = kindOfOperation(planned.workflow);
  if (named) return named === 'other' ? undefined : named;
  const children = withChildren(planned).slice(1);
  if (children.length === 0 && planned.workflow.operation !== 'demo') return undefined;
  const kinds = ['create', 'delete'] as const;
  return (
    kinds.find((kind) => planned.postconditions.some(({ claim }) => claim === KINDS[kind].claim)) ??
    kinds.find((kind) => children.some(({ workflow }) => kindOfOperation(workflow) === kind))
  );
}

/**
 * The lookup for a workflow's own steps, or nothing if the options ask for none. `extracted` has a stand-in for each
 * value that is yet to be extracted.
 */
export function planLookup(
  planned: PlannedWorkflow,
  options: ExistenceOptions,
  extracted: Extracted,
  report: (problem: Problem) => void,
): PlannedLookup | undefined {
  const kind = kindOf(planned);
  const action = kind && options[KINDS[kind].option];
  const own = withSubSteps(planned.steps);
  if (!kind || !action || action === 'fail' || !own.some(givesInput)) return undefined;
  const { key, claim, example } = KINDS[kind];
  const refuse = (cause: string, suggestion: string, code = 'lookup_impossible'): undefined => {
    const message = `${planned.workflow.id} cannot run with ${key}: ${action}, because ${cause}.`;
    report({ ...planned.location, code, message, suggestion });
  };

  const conditions = planned.postconditions.filter((condition) => condition.claim === claim);
  if (conditions.length === 0) return refuse('no postcondition names its object', `Add "${example}".`);
  const list = firstNavigateOf(planned);
  const before = own.slice(0, list && own.indexOf(list));
  if (!list || list.when || before.some(givesInput)) {
    const dependsOnParams = own.some(({ definition }) => definition.condition !== undefined);
    const cause = 'it does not always open a list of its own before its first input';
    return refuse(cause, 'Start it with a navigate step.', dependsOnParams ? 'invalid_params' : undefined);
  }

  // A composite may repeat its children's postconditions. Its own object is the one that no child names.
  const ofChildren = withChildren(planned)
    .slice(1)
    .flatMap((child) => namesOf(child, kind, extracted));
  const byName = new Map(conditions.map((condition) => [condition.subject(extracted)?.value, condition]));
  const unshared = [...byName].filter(([name]) => !ofChildren.includes(name ?? ''));
  const [[name, condition] = [], ...more] = unshared.length > 0 ? unshared : byName;
  if (name === undefined || !condition)
    return refuse("its object's name has no value", 'Give the parameter that the postcondition uses.', 'missing_param');
  if (more.length > 0)
    return refuse('its postconditions name several objects', 'Give each a child workflow.', 'invalid_params');
  // A demo that works in two lists may have its object in the second, and the first would call it missing.
  const visits = own
    .slice(0, own.findLastIndex(givesInput))
    .filter(({ definition }) => definition.action === 'navigate');
  const pages = new Set(visits.flatMap(({ skipped, definition }) => (skipped ? [] : [definition.url])));
  if (!kindOfOperation(planned.workflow) && pages.size > 1)
    return refuse('its own steps work on several pages', 'Give each object a child workflow.', 'invalid_params');
  return { kind, action, condition, list };
}

/** The workflow's own steps after the one that opens its list: those that a skip leaves out. */
export function stepsAfterList({ steps }: PlannedWorkflow, { list }: PlannedLookup): PlannedStep[] {
  const own = withSubSteps(steps);
  return own.slice(own.findIndex(({ id }) => id === list.id) + 1).filter(({ child }) => !child);
}

/** Where children may skip their deletes, the composite cannot demand that their objects exist. */
export function withoutOutrankedPreconditions(planned: PlannedWorkflow, extracted: Extracted): PlannedWorkflow {
  const optional = withChildren(planned)
    .slice(1)
    .flatMap(({ lookup }) => (lookup?.kind === 'delete' ? (lookup.condition.subject(extracted)?.value ?? []) : []));
  const preconditions = planned.preconditions.filter(
    ({ claim, subject }) => claim !== 'row-present' || !optional.includes(subject(extracted)?.value ?? ''),
  );
  return { ...planned, preconditions };
}

/** Puts the delete, and a return to the list, right after the step that opens the list. */
export function addRecreateSteps(lookup: PlannedLookup, id: string, reference: string, child: PlannedWorkflow): void {
  const { list } = lookup;
  const remove: PlannedStep = {
    id,
    definition: { id, action: 'run-workflow', workflow: reference },
    description: 'Delete the object, if it exists',
    location: list.location,
    skipped: false,
    preview: { action: 'run-workflow', workflow: reference },
    bind: () => ({ action: 'run-workflow', workflow: reference }),
    child,
    subSteps: [],
  };
  const reopen = { ...list, id: `${list.id}:again`, subSteps: [] };
  list.subSteps.unshift(remove, reopen);
  lookup.recreate = { remove, reopen };
}
