import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { fieldsOf } from '../workflow/actions.js';
import type { WorkflowDefinition, WorkflowParam, WorkflowStep } from '../workflow/definition.js';
import { isSecretParam, variablesOf } from '../workflow/params.js';
import { itemsOf, type ParamValue } from '../workflow/values.js';
import { slugOf, unusedName } from './step-ids.js';
import { inData, type NamedValue, type Rewrite, rewriteStep, substitute } from './step-texts.js';

export interface Parameterised {
  workflow: WorkflowDefinition;
  /** The values with which it does what was recorded. */
  values: Record<string, unknown>;
  /** The ids of the steps that use each new parameter. */
  uses: Map<string, Set<string>>;
}

/** Turns the given values into parameters. `secretValues` has those of the secrets that the workflow may declare. */
export function parameterise(
  recorded: WorkflowDefinition,
  given: Record<string, ParamValue>,
  secretValues: ReadonlyMap<string, string>,
): Parameterised {
  const params = { ...recorded.params };
  const values: Record<string, unknown> = Object.fromEntries(
    Object.keys(params).map((name) => [name, secretValues.get(name)]),
  );
  const named: NamedValue[] = [];
  for (const [name, value] of Object.entries(given)) {
    // A secret is a placeholder in the steps already, which only gets its new name.
    const earlier = Object.keys(recorded.params ?? {}).find((secret) =>
      [secretValues.get(secret), `{${secret}}`].includes(String(value)),
    );
    if (earlier === name) continue;
    if (Object.hasOwn(params, name))
      throw refusal(`"${name}" is the name of a secret that the steps use. Leave it out.`);
    if (earlier !== undefined) for (const map of [params, values]) delete map[earlier];
    const isSecret = earlier !== undefined || isSecretParam(name) || isNamedLike(name, secretValues.keys());
    params[name] = isSecret ? { secret: true } : declarationOf(value);
    values[name] = earlier === undefined ? value : secretValues.get(earlier);
    const items = earlier === undefined ? itemsOf(value) : [`{${earlier}}`];
    if (items.length === 1) named.push({ name, value: items[0] ?? '' });
  }
  refuseEqualValues(named);

  const uses = new Map(
    Object.keys(given)
      .filter((name) => !recorded.params?.[name])
      .map((name) => [name, new Set<string>()]),
  );
  const ids = new Set<string>();
  const steps = recorded.steps.map((written) => {
    const step = withWording(written, named, ids);
    const noteUse = (name: string) => uses.get(name)?.add(step.id);
    const rewrite: Rewrite = (text, place) =>
      substitute(text, place, named, (name) => {
        if (params[name]?.secret && place !== 'typed')
          throw refusal(`"${name}" is secret, so it can only be the value of a fill, and ${step.id} has it elsewhere.`);
        noteUse(name);
      });
    return rewriteStep(withLists(step, given, noteUse), rewrite);
  });
  const [unused] = [...uses].find(([, ids]) => ids.size === 0) ?? [];
  if (unused !== undefined)
    throw refusal(
      `No recorded step has the value of "${unused}" by itself. Give each value exactly as the steps used it.`,
    );
  return { workflow: { ...recorded, params, steps }, values, uses };
}

function declarationOf(value: ParamValue): WorkflowParam {
  if (Array.isArray(value)) return { type: 'string[]', example: value };
  if (typeof value === 'string') return { example: value };
  return { type: typeof value === 'number' ? 'number' : 'boolean', example: value };
}

/** Whether `name` would be set by the same environment variable as one of the secrets. */
function isNamedLike(name: string, secrets: Iterable<string>): boolean {
  return [...secrets].some((secret) => variablesOf(secret)[0] === variablesOf(name)[0]);
}

function refuseEqualValues(named: NamedValue[]): void {
  for (const { name, value } of named) {
    const twin = named.find((other) => other.name !== name && other.value === value);
    if (twin)
      throw refusal(
        `${quoted(name)} and ${quoted(twin.name)} have the same value, so their places cannot be told apart.`,
      );
  }
}

/** A list parameter replaces a whole list field, such as `values`, or a whole entry of a map, such as `with`. */
function withLists(step: WorkflowStep, given: Record<string, ParamValue>, onUse: (name: string) => void): WorkflowStep {
  const replace = (data: unknown): unknown => {
    const items = Array.isArray(data) ? data.map(String) : undefined;
    const name = Object.keys(given).find((key) => isDeepStrictEqual(given[key], items));
    if (name === undefined) return data;
    onUse(name);
    return `{${name}}`;
  };
  const entries = Object.entries(step).map(([key, data]) => {
    const holds = fieldsOf(step.action).get(key)?.holds;
    if (holds !== 'map') return [key, holds === 'list' ? replace(data) : data];
    return [key, Object.fromEntries(Object.entries(data ?? {}).map(([name, item]) => [name, replace(item)]))];
  });
  return Object.fromEntries(entries);
}

/** Replaces the recorded values in a step's id, description and note too. */
function withWording(step: WorkflowStep, named: NamedValue[], ids: Set<string>): WorkflowStep {
  const wording = (['description', 'note'] as const)
    .filter((key) => step[key] !== undefined)
    .map((key) => [key, inData(step[key], (text) => substitute(text, 'other', named))]);
  const holder = named.find(({ value }) => /\p{L}/u.test(value) && step.id.includes(`-${slugOf(value, 4)}`));
  const id = unusedName(holder ? step.id.replace(`-${slugOf(holder.value, 4)}`, `-${holder.name}`) : step.id, ids, '-');
  ids.add(id);
  return { ...step, ...Object.fromEntries(wording), id };
}

function refusal(message: string): InputError {
  return new InputError('invalid_param', `${message} Nothing was saved.`);
}
