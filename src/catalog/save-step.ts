// A workflow's save is its last click. The option `set` adds a step that sets fields just before it.

import { InputError } from '../core/errors.js';
import { hasTrait } from '../workflow/actions.js';
import type { FieldValue } from '../workflow/field-values.js';
import { withSubSteps } from './lookup.js';
import type { Extracted, PlannedStep, PlannedWorkflow } from './plan-types.js';

/** These move the pointer or the page, and change nothing in a form. */
const HARMLESS = ['hover', 'scroll'];

export function mayEdit({ definition: { action } }: PlannedStep): boolean {
  return hasTrait(action, 'sendsInput') && !HARMLESS.includes(action);
}

/** The steps that may run, in their order, without those of children. */
export function ownSteps(steps: PlannedStep[]): PlannedStep[] {
  return withSubSteps(steps).filter(({ skipped }) => !skipped);
}

/** A click with a `when`, such as on a confirmation that may not come, is not taken for the save. */
export function saveOf({ workflow, steps }: PlannedWorkflow): PlannedStep | undefined {
  const all = ownSteps(steps);
  const optional = new Set(ownSteps(all.filter(({ when }) => when)));
  const last = all.findLast((step) => mayEdit(step) && !optional.has(step));
  return last?.definition.action === 'click' && workflow.operation !== 'read' ? last : undefined;
}

/** The workflow and those under it that fill in or save something, apart from a login and the delete of `recreate`. */
function writersIn(planned: PlannedWorkflow): PlannedWorkflow[] {
  const all = ownSteps(planned.steps).filter((step) => step !== planned.lookup?.recreate?.remove);
  const children = all.flatMap(({ child }) => (child && child.workflow.operation !== 'login' ? writersIn(child) : []));
  return all.some(mayEdit) && planned.workflow.operation !== 'read' ? [planned, ...children] : children;
}

/** Throws an `InputError` where there is no one save. `fields` is first asked with nothing extracted. */
export function addSetStep(planned: PlannedWorkflow, fields: (extracted?: Extracted) => FieldValue[]): void {
  const refuse = (cause: string, advice: string) =>
    new InputError('invalid_option', `No field can be set in ${planned.workflow.id}: ${cause}. ${advice}`);
  const writers = writersIn(planned);
  if (writers.length > 1) {
    const ids = [...new Set(writers.map(({ workflow }) => workflow.id))].join(', ');
    throw refuse(`it has several saves, in ${ids}`, 'Run one of those, or put "set" on its run-workflow step.');
  }
  const [writer] = writers;
  const save = writer && saveOf(writer);
  if (!writer || !save) {
    const cause = planned.workflow.operation === 'read' ? 'it only reads' : 'it does not end with a click that saves';
    throw refuse(cause, 'Use a create or an update, or write a "set" step where the form is open.');
  }
  const preview = { action: 'set', fields: fields() } as const;
  const labels = preview.fields.map(({ label }) => label);
  const id = `${save.id.slice(0, -save.definition.id.length)}set-fields`;
  const step: PlannedStep = {
    id,
    // Listeners get the definition before the page has shown which values are secret, so it has only the labels.
    definition: { id: 'set-fields', action: 'set', labels },
    description: `Set ${labels.join(', ')}`,
    location: save.location,
    skipped: false,
    preview,
    bind: (extracted) => ({ action: 'set', fields: fields(extracted) }),
    rowMatch: save.rowMatch,
    leadsTo: save.id,
    subSteps: [],
  };
  const lists = [writer.steps, ...ownSteps(writer.steps).map(({ subSteps }) => subSteps)];
  for (const steps of lists) if (steps.includes(save)) steps.splice(steps.indexOf(save), 0, step);
}
