import { distance } from 'fastest-levenshtein';
import { type DataPath, isRecord, type Locate } from '../core/data-path.js';
import { inFileOrder, type Problem, quoted } from '../core/problems.js';
import { findSchemaFaults } from '../files/schema-check.js';
import { allSteps, type CompiledStep, compileSteps } from './compile-step.js';
import { CONDITIONS, type ConditionList, type NamedCondition, parseNamedCondition } from './conditions.js';
import type { WorkflowDefinition, WorkflowParam } from './definition.js';
import { Findings } from './findings.js';
import { coerce } from './params.js';
import { writtenText } from './values.js';

export const WORKFLOW_KEYS = [
  'schema',
  'id',
  'label',
  'resource',
  'operation',
  'params',
  'preconditions',
  'steps',
  'postconditions',
  'metadata',
];
export const PARAM_KEYS = ['required', 'type', 'default', 'example', 'description', 'secret', 'enum'];

export interface CompiledCondition extends NamedCondition {
  path: DataPath;
}

/** A valid workflow with everything parsed. It knows nothing of its children, or of any run. */
export interface CompiledWorkflow {
  definition: WorkflowDefinition;
  locate: Locate;
  params: ReadonlyMap<string, WorkflowParam>;
  preconditions: CompiledCondition[];
  steps: CompiledStep[];
  postconditions: CompiledCondition[];
  warnings: Problem[];
}

export interface Compilation {
  /** Absent where there are errors. */
  workflow?: CompiledWorkflow;
  errors: Problem[];
  warnings: Problem[];
}

/** Checks all that one file can show. A step that breaks the schema does not hide the faults of the others. */
export function compileWorkflow(data: unknown, locate: Locate): Compilation {
  const faults = findSchemaFaults('workflow', { data, locate });
  const findings = new Findings(locate);
  for (const { problem } of faults) findings.errors.push(problem);
  if (!isRecord(data)) return findings;
  const faulty = new Set(faults.flatMap(({ path }) => path.map((_, index) => path.slice(0, index + 1).join('/'))));
  const fitsSchema = (path: DataPath) => faulty.size === 0 || !faulty.has(path.join('/'));

  findings.warnOfUnknownKeys([], data, WORKFLOW_KEYS, 'The workflow');
  const steps = compileSteps(data.steps, ['steps'], findings, fitsSchema);
  warnOfDuplicateIds(steps, findings);
  // From here on, only parts that fit the schema are read.
  const definition = data as unknown as WorkflowDefinition;
  const params = compileParams(fitsSchema(['params']) ? definition.params : undefined, findings);
  const conditions = (key: ConditionList) =>
    fitsSchema([key])
      ? (definition[key] ?? []).map((entry, index) => compileCondition(entry, [key, index], findings))
      : [];
  const parts = {
    params,
    preconditions: conditions('preconditions'),
    steps,
    postconditions: conditions('postconditions'),
  };

  const [errors, warnings] = [inFileOrder(findings.errors), inFileOrder(findings.warnings)];
  return errors.length > 0
    ? { errors, warnings }
    : { workflow: { definition, locate, ...parts, warnings }, errors, warnings };
}

function compileParams(written: WorkflowDefinition['params'], findings: Findings): Map<string, WorkflowParam> {
  const params = new Map(Object.entries(written ?? {}).map(([name, param]) => [name, param ?? {}]));
  for (const [name, param] of params) {
    findings.warnOfUnknownKeys(['params', name], param, PARAM_KEYS, `The parameter "${name}"`);
    findings.attempt(['params', name, 'default'], () => coerce(name, param, param.default));
  }
  return params;
}

function compileCondition(
  entry: string | Record<string, unknown>,
  path: [ConditionList, number],
  findings: Findings,
): CompiledCondition {
  const text = typeof entry === 'string' ? entry : `${Object.keys(entry)[0]}: ${writtenText(Object.values(entry)[0])}`;
  const condition = parseNamedCondition(text, path[0]);
  // Other names are legal, so only a very near one is taken for a typo.
  const meant = CONDITIONS.has(condition.name)
    ? undefined
    : [...CONDITIONS.keys()].find((known) => distance(known, condition.name) <= 2);
  if (meant)
    findings.warn(
      path,
      `The condition ${quoted(condition.name)} is unknown, so it is not checked.`,
      `Did you mean "${meant}"?`,
    );
  return { ...condition, path };
}

function warnOfDuplicateIds(steps: CompiledStep[], findings: Findings): void {
  const seen = new Set<string>();
  for (const { definition, path } of allSteps(steps)) {
    if (seen.has(definition.id)) {
      findings.warn(
        [...path, 'id'],
        `Duplicate step id ${quoted(definition.id)}.`,
        'Rename one, so that a result names one step.',
      );
    }
    seen.add(definition.id);
  }
}
