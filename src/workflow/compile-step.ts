import { type DataPath, isRecord } from '../core/data-path.js';
import { type Problem, quoted } from '../core/problems.js';
import { placeholdersOf, type Template } from '../selectors/template.js';
import { type ActionName, fieldsOf, formatOf, hasTrait, isActionName, storedName } from './actions.js';
import type { BoundStep, PageCondition } from './bound-step.js';
import type { WorkflowStep } from './definition.js';
import type { Findings } from './findings.js';
import { parseStepCondition, type StepCondition } from './step-condition.js';
import { type PlaceholderUse, StepReader } from './step-reader.js';
import { type Binder, itemsOf, type ParamValue, typedValue, type Values } from './values.js';

/** A step with everything parsed, waiting for its values. */
export interface CompiledStep {
  definition: WorkflowStep;
  path: DataPath;
  condition?: StepCondition;
  when?: Binder<PageCondition>;
  /** The placeholders in its fields, without those of its `condition`, which are needed even if it is skipped. */
  uses: PlaceholderUse[];
  bind: Binder<BoundStep>;
  /** The name under which it stores a value for later steps. */
  stores?: string;
  /** Its `with`. */
  childArguments: ChildArgument[];
  /** The warning for each key that its action does not have. */
  unknownKeys: Problem[];
  subSteps: CompiledStep[];
}

export interface ChildArgument {
  key: string;
  /** The names of the placeholders in it. */
  names: string[];
  /** Absent for a null, which sets nothing. */
  bind?: (values: Pick<Values, 'get'>) => ParamValue;
}

/** `steps` have been checked against the schema, and `fitsSchema` says whether the step at a path passed. */
export function compileSteps(
  steps: unknown,
  path: DataPath,
  findings: Findings,
  fitsSchema: (path: DataPath) => boolean,
): CompiledStep[] {
  if (!Array.isArray(steps)) return [];
  return steps.flatMap((definition: WorkflowStep, index) => {
    if (!isRecord(definition) || !isActionName(definition.action)) return [];
    const here = [...path, index];
    const owner = `The ${definition.action} step ${quoted(String(definition.id ?? index + 1))}`;
    const unknownKeys = findings.warnOfUnknownKeys(here, definition, [...fieldsOf(definition.action).keys()], owner);
    const subSteps = compileSteps(definition.then, [...here, 'then'], findings, fitsSchema);
    if (!fitsSchema(here)) return [];
    const reader = new StepReader(definition, here, findings);
    const bind = readAction(definition.action, reader);
    const condition = reader.has('condition') ? reader.attempt('condition', parseStepCondition) : undefined;
    const when = isRecord(definition.when) ? readWhen(definition.when, reader) : undefined;
    const childArguments = hasTrait(definition.action, 'runsChild') ? readChildArguments(reader) : [];
    const stores = storedName(definition);
    return {
      definition,
      path: here,
      condition,
      when,
      uses: reader.uses,
      bind,
      stores,
      childArguments,
      unknownKeys,
      subSteps,
    };
  });
}

/** Steps and their sub-steps, in the order in which they run. */
export function allSteps(steps: CompiledStep[]): CompiledStep[] {
  return steps.flatMap((step) => (step.subSteps.length > 0 ? [step, ...allSteps(step.subSteps)] : step));
}

function readAction(action: ActionName, reader: StepReader): Binder<BoundStep> {
  const fields = formatOf(action).read(reader);
  const waitFor = reader.has('wait_for') ? reader.selector('wait_for') : undefined;
  // `BoundStep` is derived from what each action's `read` returns, so the name and the fields agree.
  return (values) => ({ action, ...fields(values), ...(waitFor && { waitFor: waitFor(values) }) }) as BoundStep;
}

function readWhen({ visible, hidden }: Record<string, unknown>, reader: StepReader): Binder<PageCondition> {
  const selector = reader.selector('when', visible ?? hidden);
  return (values) => ({ selector: selector(values), visible: visible !== undefined });
}

function readChildArguments(reader: StepReader): ChildArgument[] {
  return Object.entries(reader.step.with ?? {}).map(([key, written]): ChildArgument => {
    if (written === null) return { key, names: [] };
    if (typeof written === 'number' || typeof written === 'boolean') return { key, names: [], bind: () => written };
    const templates: Template[] = reader.templates('with', written);
    const bind: ChildArgument['bind'] = (values) => {
      const items = templates.map((template) => typedValue(template, values));
      return Array.isArray(written) ? items.flatMap(itemsOf) : (items[0] ?? '');
    };
    return { key, names: templates.flatMap(placeholdersOf).map(({ name }) => name), bind };
  });
}
