// A trial is one workflow with the values that a sweep gives it, planned to see that it can run.

import { type ExistenceOptions, existenceOf } from '../catalog/lookup.js';
import { parameterNames, parametersOf, planWorkflow } from '../catalog/plan.js';
import type { PlanOptions, RunPlan } from '../catalog/plan-types.js';
import { InputError } from '../core/errors.js';
import { ProblemsError, quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import { withDescendants } from '../runner/outline.js';
import type { SuiteRun } from '../suite/suite.js';
import type { WorkflowParam, WorkflowStep } from '../workflow/definition.js';
import { type Environment, isSecretParam, needsValue, variablesOf } from '../workflow/params.js';
import { type Cause, causeOfError, sweepCause } from './causes.js';
import type { Place, ValidEntry } from './entries.js';

export interface SweepInput extends ExistenceOptions, Pick<PlanOptions, 'baseUrl' | 'baseUrlOptional' | 'strict'> {
  /** From the command line. */
  params: Record<string, unknown>;
  /** From the config. They rank below variables. */
  defaults: Record<string, unknown>;
  env: Environment;
  /** No write will reach the console. */
  isCheck: boolean;
}

/** Files seldom have an example for a secret. In a check any text will do, since no server sees it. */
const STAND_IN_SECRET = 'Stand-in-secret-1';

export interface Trial {
  place: Place;
  run: SuiteRun;
  plan: RunPlan;
}

/** A workflow whose verdict is known without a browser. */
export interface Untried {
  place: Place;
  verdict: 'fail' | 'not-tried';
  cause: Cause;
}

export const isTrial = (each: Trial | Untried): each is Trial => 'run' in each;

export const notTried = (place: Place, cause: Cause): Untried => ({ place, verdict: 'not-tried', cause });

export function stepsOf({ plan }: Trial): Map<string, WorkflowStep> {
  return new Map(plan.steps.flatMap(withDescendants).map(({ id, definition }) => [id, definition]));
}

/** What the user gave for this name: by flag, by variable or in the config. */
export function givenValue(name: string, { params, defaults, env }: SweepInput): unknown {
  const own = (values: Record<string, unknown>) => (Object.hasOwn(values, name) ? values[name] : undefined);
  const variable = variablesOf(name).find((each) => env[each]);
  return own(params) ?? (variable && env[variable]) ?? own(defaults);
}

/** Refuses a `--param` that none of the workflows takes, since a misspelt namespace would send them elsewhere. */
export function checkParamNames(entries: ValidEntry[], input: SweepInput): void {
  const known = new Set(entries.flatMap(({ definition }) => [...parameterNames(definition, existenceOf(input))]));
  const unknown = Object.keys(input.params).find((name) => !known.has(name));
  if (unknown === undefined) return;
  const message = `Unknown parameter ${quoted(unknown)}: no workflow of the catalog declares or uses it.`;
  throw new InputError('invalid_param', `${message} ${didYouMean(unknown, known) ?? ''}`.trim());
}

/** `fixed` are the sweep's own values. Throws only for a fault that every workflow would meet. */
export async function prepareTrial(
  entry: Place & Pick<ValidEntry, 'definition'>,
  input: SweepInput,
  fixed: Record<string, unknown> = {},
): Promise<Trial | Untried> {
  const { definition, ref, file } = entry;
  const declared = parametersOf(definition, existenceOf(input));
  const values = [...parameterNames(definition, existenceOf(input))].map((name) => {
    const param = declared.get(name) ?? { required: false };
    return { name, param, value: Object.hasOwn(fixed, name) ? fixed[name] : valueFor(name, param, input) };
  });
  const params = Object.fromEntries(values.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]])));
  const secrets = values
    .filter(({ name, param }) => isSecretParam(name, param) && Object.hasOwn(input.params, name))
    .map(({ name }) => ({ name, isShared: true }));
  try {
    const plan = await planWorkflow(definition, { ...input, params, defaults: undefined });
    return {
      place: entry,
      plan,
      run: { definition, params, secrets, reference: ref, location: { file }, ...existenceOf(input) },
    };
  } catch (error) {
    const problems = error instanceof ProblemsError ? error.problems : [];
    const general = problems.find(({ code }) => code === 'missing_base_url');
    if (general) throw new InputError('missing_base_url', general.message);
    const missing = problems.filter(({ code }) => code === 'missing_param' || code === 'empty_param');
    if (missing.length === 0 || missing.length < problems.length) {
      return { place: entry, verdict: 'fail', cause: causeOfError(error) };
    }
    const names = [...new Set(missing.map(({ parameter }) => parameter))].join(', ');
    return notTried(entry, sweepCause('no_example', `No example for ${names}. Add one, or give it with --param.`));
  }
}

/**
 * An optional parameter does not get its example, which often names another object that is not there.
 * A secret never comes from a variable: `F5XC_PASSWORD` is the login's, and must not be typed into every form that
 * has a password. The empty text keeps planning from looking it up.
 */
function valueFor(name: string, param: WorkflowParam, input: SweepInput): unknown {
  const example = needsValue(param) || name === 'name' ? (param.example ?? undefined) : undefined;
  if (!isSecretParam(name, param)) return givenValue(name, input) ?? example;
  const standIn = input.isCheck && needsValue(param) ? STAND_IN_SECRET : '';
  return givenValue(name, { ...input, env: {}, defaults: {} }) ?? example ?? param.default ?? standIn;
}
