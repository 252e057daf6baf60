import { InputError } from '../core/errors.js';
import { formatProblem, type Problem, quoted } from '../core/problems.js';
import { isSecretName } from '../core/secrets.js';
import { didYouMean } from '../core/suggest.js';
import { placeholdersOf } from '../selectors/template.js';
import type { WorkflowDefinition, WorkflowParam } from '../workflow/definition.js';
import { WorkflowParamError, WorkflowValidationError } from '../workflow/errors.js';
import { fieldValuesOf, secretsAmong } from '../workflow/field-values.js';
import { asStrictError } from '../workflow/findings.js';
import { isSecretParam } from '../workflow/params.js';
import { Expansion } from './expand.js';
import { CatalogFolder } from './folder.js';
import { type Linked, Linker, unknownStepKeysOf, withDescendants } from './link.js';
import type { PlanOptions, RunPlan } from './plan-types.js';
import { Planning } from './planning.js';
import { recreateDeletesOf } from './recreate-deletes.js';
import { addSetStep } from './save-step.js';
import { type Library, sourceOf } from './sources.js';

export type { PlanOptions };

type LinkOptions = Pick<PlanOptions, 'catalog' | 'confined' | 'strict' | 'ifExists'>;

/** Checks all that needs no browser. Throws a `WorkflowValidationError` or a `WorkflowParamError`. */
export async function planWorkflow(workflow: WorkflowDefinition, options: PlanOptions = {}): Promise<RunPlan> {
  const { linked, library } = linkWorkflow(workflow, options);
  const login = linkLogin(linked, library);
  if (!login) return planLinked(linked, library, options);
  // A name that the workflow has is its own: the password of a user that it creates must not be tried as the login's.
  const [own, wanted] = [acceptedNames(linked, recreateDeletesOf(linked, library, options)), acceptedNames(login)];
  const given = Object.entries(options.params ?? {});
  const isForLogin = ([name]: [string, unknown]) => wanted.has(name) && !own.has(name);
  const params = Object.fromEntries(given.filter(isForLogin));
  const plan = planLinked(linked, library, {
    ...options,
    params: Object.fromEntries(given.filter((entry) => !isForLogin(entry))),
  });
  for (const [name, value] of Object.entries(params))
    if (isSecretParam(name, login.params.get(name)) && typeof value === 'string') plan.secrets.add(value);
  try {
    const planned = planLinked(login, library, { ...options, params, set: undefined });
    for (const secret of planned.secrets.values) plan.secrets.add(secret);
    return { ...plan, login: { ...planned, secrets: plan.secrets } };
  } catch (error) {
    if (!(error instanceof WorkflowParamError)) throw error;
    return { ...plan, loginProblem: error.message };
  }
}

/** The profile's `login_workflow`, unless `root` logs in by itself. Throws a `WorkflowValidationError`. */
export function linkLogin(root: Linked, library: Library): Linked | undefined {
  const reference = library.profile().loginWorkflow;
  const definitions = withDescendants(root).map(({ source }) => source.compiled.definition);
  if (reference === undefined || definitions.some(({ operation }) => operation === 'login')) return undefined;
  try {
    const login = new Linker(library).link(library.child(reference, root.source));
    return definitions.some(({ id }) => id === login.source.compiled.definition.id) ? undefined : login;
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof WorkflowValidationError) throw error;
    throw new WorkflowValidationError([
      { message: `The login_workflow of site.yaml cannot be used. ${error.message}` },
    ]);
  }
}

function planLinked(linked: Linked, library: Library, options: PlanOptions): RunPlan {
  const profile = library.profile();
  const planning = new Planning(linked, library, options);
  const warnings = withDescendants(linked).flatMap((each) => each.warnings);
  for (const problem of findUnknownParams(linked, library, planning)) {
    if (options.unknownParams === 'error') planning.report(problem);
    else if (options.unknownParams !== 'ignore') warnings.push(problem);
  }
  const fields = fieldValuesOf(options.set);
  planning.addSecret(secretsAmong(fields));
  const planned = new Expansion(linked, planning).expand();
  const { problems, secrets, baseUrl } = planning;
  if (problems.length > 0) throw new WorkflowParamError(problems);
  if (fields.length > 0) addSetStep(planned, () => fields);
  const params =
    secrets.values.length === 0
      ? planning.params
      : planning.params.map((param) => {
          const isExposed = [param.value]
            .flat()
            .some((item) => secrets.values.some((secret) => String(item).includes(secret)));
          return isExposed && !param.secret
            ? { ...param, value: secrets.maskDeep(Array.isArray(param.value) ? param.value : String(param.value)) }
            : param;
        });
  return {
    ...planned,
    baseUrl,
    profile,
    params,
    secrets,
    warnings: warnings.map((warning) => secrets.mask(formatProblem(warning))),
  };
}

/**
 * The parameters that a run can be given: those that the workflow declares or uses, then those of its children that
 * no `with` sets, then those that only a delete of `recreate` has. A name that is only used has no settings but `required`.
 */
export function parametersOf(workflow: WorkflowDefinition, options: LinkOptions = {}): Map<string, WorkflowParam> {
  const { linked, library } = linkWorkflow(workflow, options);
  return settableParams(linked, recreateDeletesOf(linked, library, options));
}

/** Every name that planning accepts in `params` without a warning. */
export function parameterNames(workflow: WorkflowDefinition, options: LinkOptions = {}): Set<string> {
  const { linked, library } = linkWorkflow(workflow, options);
  return acceptedNames(linked, recreateDeletesOf(linked, library, options));
}

export function linkWorkflow(
  workflow: WorkflowDefinition,
  { catalog, confined, strict }: LinkOptions,
): { linked: Linked; library: Library } {
  const source = sourceOf(workflow);
  const open = catalog?.files ?? source.library ?? new CatalogFolder(undefined);
  const library = confined && open instanceof CatalogFolder ? open.confined() : open;
  const linked = new Linker(library).link(source);
  const unknownKeys = strict ? unknownStepKeysOf(linked) : [];
  if (unknownKeys.length > 0) throw new WorkflowValidationError(unknownKeys.map(asStrictError));
  return { linked, library };
}

function settableParams(root: Linked, deletes = new Map<Linked, Linked>()): Map<string, WorkflowParam> {
  const params = new Map(root.params);
  for (const { calls } of withDescendants(root)) {
    for (const [step, { child, given }] of calls) {
      for (const [name, param] of child.params) {
        if (given.get(name)?.bind || params.has(name)) continue;
        params.set(name, step.condition || root.extracts.has(name) ? { ...param, required: false } : param);
      }
    }
  }
  for (const [create, remove] of deletes) {
    for (const [name, param] of settableParams(remove))
      if (name !== 'name' && !params.has(name) && !create.params.has(name)) params.set(name, param);
  }
  return params;
}

function acceptedNames(root: Linked, deletes?: Map<Linked, Linked>): Set<string> {
  // A condition with no argument may be about a parameter that nothing else uses.
  const { preconditions, postconditions } = root.source.compiled;
  const implied = [...preconditions, ...postconditions]
    .flatMap(({ argument, subject = [] }) => (argument ? [] : placeholdersOf(subject)))
    .map(({ name }) => name);
  return new Set([...settableParams(root, deletes).keys(), ...root.tentativeNames, ...implied]);
}

function findUnknownParams(linked: Linked, library: Library, planning: Planning): Problem[] {
  const names = acceptedNames(linked, recreateDeletesOf(linked, library, planning.options));
  return [...planning.explicit].flatMap(([name, value]) => {
    if (names.has(name) || value === undefined) return [];
    if (isSecretName(name)) planning.addSecret(value);
    const message = `Unknown parameter ${quoted(name)}: ${linked.source.compiled.definition.id} neither declares nor uses it.`;
    return {
      parameter: name,
      message,
      suggestion: didYouMean(name, names) ?? `It takes ${[...names].join(', ') || 'no parameters'}.`,
    };
  });
}
