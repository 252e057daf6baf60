import type { DataPath } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { type Problem, ProblemsError, quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import { type Placeholder, placeholdersOf } from '../selectors/template.js';
import { hasTrait } from '../workflow/actions.js';
import { allSteps, type ChildArgument, type CompiledStep } from '../workflow/compile-step.js';
import type { WorkflowParam } from '../workflow/definition.js';
import { WorkflowValidationError } from '../workflow/errors.js';
import { Findings } from '../workflow/findings.js';
import type { Library, Source } from './sources.js';

export const MAX_CHILD_DEPTH = 32;
export const MAX_STEPS = 20_000;

/** A workflow with its children found, and their `with` keys checked. */
export interface Linked {
  source: Source;
  /** The declared parameters, and the undeclared names that it uses. */
  params: Map<string, WorkflowParam>;
  /** Names written as `<name>` only, which are parameters if they are supplied. */
  tentativeNames: Set<string>;
  calls: Map<CompiledStep, Call>;
  /** The `as` of its `extract` steps and of its children's. */
  extracts: Set<string>;
  stepCount: number;
  depth: number;
  warnings: Problem[];
}

export interface Call {
  child: Linked;
  /** By the child's name for each. */
  given: Map<string, ChildArgument>;
}

/** Finds children once each, so that a file that would expand to millions of steps is refused without expanding it. */
export class Linker {
  readonly #linked = new Map<unknown, Linked | WorkflowValidationError>();
  readonly #open: Source[] = [];

  constructor(private readonly library: Library) {}

  /** Throws a `WorkflowValidationError`. */
  link(source: Source): Linked {
    const result = this.#linked.get(source) ?? this.#linkAnew(source);
    // A child may fail only because of its callers (a cycle, or the depth limit), so failures are not cached for later.
    if (this.#open.length === 0)
      for (const [key, kept] of this.#linked) if (kept instanceof Error) this.#linked.delete(key);
    if (result instanceof Error) throw result;
    return result;
  }

  #linkAnew(source: Source): Linked | WorkflowValidationError {
    const { params, steps, locate, warnings, preconditions, postconditions } = source.compiled;
    const findings = new Findings(locate);
    const linked: Linked = {
      source,
      params: new Map(params),
      tentativeNames: new Set(),
      calls: new Map(),
      extracts: new Set(),
      stepCount: 0,
      depth: 0,
      warnings,
    };
    this.#open.push(source);
    for (const step of allSteps(steps)) this.#linkStep(step, linked, findings);
    this.#open.pop();
    for (const { argument = [], path } of [...preconditions, ...postconditions]) {
      for (const placeholder of placeholdersOf(argument)) noteUse(placeholder, path, linked, findings);
    }
    if (linked.stepCount > MAX_STEPS) {
      findings.error(
        ['steps'],
        `There are too many steps: ${linked.stepCount} with the child workflows, and the limit is ${MAX_STEPS}.`,
        'Split the work into the cases of a suite.',
      );
    }
    linked.warnings = [...warnings, ...findings.warnings];
    const result =
      findings.errors.length > 0 ? new WorkflowValidationError([...new Set(findings.errors)], linked.warnings) : linked;
    this.#linked.set(source, result);
    return result;
  }

  #linkStep(step: CompiledStep, linked: Linked, findings: Findings): void {
    const { definition, condition, path } = step;
    linked.stepCount += 1;
    for (const use of step.uses) noteUse(use, [...path, use.key], linked, findings);
    if (condition) {
      const subject = { name: condition.param, source: `params.${condition.param}`, tentative: false };
      for (const use of [subject, ...placeholdersOf(condition.operand ?? [])])
        noteUse(use, [...path, 'condition'], linked, findings);
    }
    if (step.stores !== undefined) linked.extracts.add(step.stores);
    const child = hasTrait(definition.action, 'runsChild') ? this.#child(step, linked.source, findings) : undefined;
    if (!child) return;
    linked.calls.set(step, { child, given: matchArguments(step, child, findings) });
    linked.stepCount += child.stepCount;
    linked.depth = Math.max(linked.depth, child.depth + 1);
    for (const name of child.extracts) linked.extracts.add(name);
  }

  #child({ definition, path }: CompiledStep, parent: Source, findings: Findings): Linked | undefined {
    const tooDeep = () =>
      new InputError('invalid_workflow', `Child workflows are nested too deep: the depth limit is ${MAX_CHILD_DEPTH}.`);
    try {
      const source = this.library.child(String(definition.workflow), parent);
      const start = this.#open.findIndex(
        (open) => open === source || (open.path !== undefined && open.path === source.path),
      );
      if (start >= 0) {
        const cycle = [...this.#open.slice(start), source].map(({ compiled }) => compiled.definition.id).join(' → ');
        throw new InputError('invalid_workflow', `The workflows run each other in a cycle: ${cycle}.`);
      }
      if (this.#open.length > MAX_CHILD_DEPTH) throw tooDeep();
      const child = this.link(source);
      if (child.depth >= MAX_CHILD_DEPTH) throw tooDeep();
      return child;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof ProblemsError) for (const problem of error.problems) findings.errors.push(problem);
      else findings.error([...path, 'workflow'], error.message);
      return undefined;
    }
  }
}

/** A workflow and every workflow under it, once each. */
export function withDescendants(linked: Linked): Linked[] {
  const all = new Set([linked]);
  for (const { calls } of all) for (const { child } of calls.values()) all.add(child);
  return [...all];
}

function noteUse({ name, source, tentative }: Placeholder, path: DataPath, linked: Linked, findings: Findings): void {
  if (linked.params.has(name)) return;
  if (tentative) linked.tentativeNames.add(name);
  if (tentative || linked.extracts.has(name)) return;
  const suggestion = didYouMean(name, [...linked.params.keys(), ...linked.extracts]) ?? 'Declare it under params.';
  const isTested = source.startsWith('params.');
  findings.warn(
    path,
    `${source} is not a declared parameter${isTested ? '' : ', so it acts as a required one'}.`,
    suggestion,
  );
  linked.params.set(name, { required: !isTested });
}

function matchArguments(
  { childArguments, definition, path }: CompiledStep,
  child: Linked,
  findings: Findings,
): Map<string, ChildArgument> {
  const given = new Map<string, ChildArgument>();
  const names = [...child.params.keys(), ...child.tentativeNames];
  for (const argument of childArguments) {
    const { key } = argument;
    const place = [...path, 'with', key];
    const name = [key, `${key}s`, `${key}es`, key.replace(/y$/, 'ies')].find((form) => names.includes(form));
    const lack = `${definition.workflow} has no parameter ${quoted(key)}`;
    if (name === undefined) {
      findings.error(place, `${lack}.`, didYouMean(key, names) ?? `It has ${names.join(', ') || 'none'}.`);
      continue;
    }
    if (given.has(name))
      findings.error(place, `"${name}" is set twice, by its name and by its singular.`, 'Remove one.');
    else if (name !== key) findings.warn(place, `${lack}, so this sets "${name}".`, `Write "${name}".`);
    given.set(name, argument);
  }
  return given;
}

/** The warnings about unknown keys in the steps of a workflow and its children, skipped steps included. */
export function unknownStepKeysOf(root: Linked): Problem[] {
  return withDescendants(root).flatMap(({ source }) =>
    allSteps(source.compiled.steps).flatMap((step) => step.unknownKeys),
  );
}
