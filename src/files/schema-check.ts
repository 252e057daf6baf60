import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { type DataPath, formatPath, isRecord, type Locate } from '../core/data-path.js';
import { packageFile } from '../core/package-files.js';
import { inFileOrder, type Problem, quoted } from '../core/problems.js';
import { didYouMean, nearest } from '../core/suggest.js';

/** A `YamlDocument`, or plain data with no places. */
export interface CheckedData {
  data: unknown;
  locate?: Locate;
}

type Finding = Pick<Problem, 'message' | 'suggestion'> & { key?: string };

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys and values',
  null: 'empty',
};

const validators = new Map<string, ValidateFunction>();

/**
 * Checks data against `schemas/<name>.schema.json`, as the build compiled it. No problems means that it fits.
 * Where there is nothing better to suggest, the suggestion is the schema's `description` of the value.
 */
export function checkSchema(name: string, checked: CheckedData): Problem[] {
  return inFileOrder(findSchemaFaults(name, checked).map(({ problem }) => problem));
}

/** As `checkSchema`, with the path of each value that is at fault. */
export function findSchemaFaults(name: string, { data, locate }: CheckedData): { path: DataPath; problem: Problem }[] {
  const validate = validatorOf(name);
  if (validate(data)) return [];
  const faults = new Map<string, { path: DataPath; problem: Problem }>();
  for (const error of mostTelling(validate.errors ?? [])) {
    const path = pathOf(error, data);
    const { key, ...finding } = explain(error, path.length > 0 ? `"${formatPath(path)}"` : 'The top level');
    const place = key === undefined ? locate?.(path) : locate?.([...path, key], 'key');
    if (!faults.has(finding.message)) faults.set(finding.message, { path, problem: { ...place, ...finding } });
  }
  return [...faults.values()];
}

function validatorOf(name: string): ValidateFunction {
  const validate: ValidateFunction =
    validators.get(name) ?? createRequire(import.meta.url)(packageFile('dist', 'validators', `${name}.cjs`));
  validators.set(name, validate);
  return validate;
}

/** Ajv reports every branch of a choice that failed. This keeps the branch that the value was meant for. */
function mostTelling(errors: ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    if (error.keyword === 'if' || error.keyword === 'propertyNames') continue;
    if (error.keyword !== 'anyOf' && error.keyword !== 'oneOf') {
      kept.push(error);
      continue;
    }
    const start = kept.findLastIndex((earlier) => !isBranchOf(error, earlier)) + 1;
    kept.push(...summarise(error, kept.splice(start)));
  }
  return kept;
}

function isBranchOf(choice: ErrorObject, error: ErrorObject): boolean {
  const isInside = `${error.instancePath}/`.startsWith(`${choice.instancePath}/`);
  const owner = choice.schemaPath.slice(0, -choice.keyword.length);
  const isSibling = error.schemaPath === owner + error.keyword && error.parentSchema === choice.parentSchema;
  return isInside && !isSibling;
}

function summarise(choice: ErrorObject, branches: ErrorObject[]): ErrorObject[] {
  const isHere = (keyword: string) => (error: ErrorObject) =>
    error.keyword === keyword && error.instancePath === choice.instancePath;
  if (branches.length === 0) return [choice];
  const fitting = branches.filter((error) => !isHere('type')(error));
  if (fitting.length === 0) {
    return [{ ...choice, keyword: 'type', params: { type: branches.flatMap(({ params }) => params.type) } }];
  }
  if (fitting.length < 2 || fitting.length < branches.length || !fitting.every(isHere('required'))) return fitting;
  const missingProperty = fitting.map(({ params }) => params.missingProperty).join('" or "');
  return [{ ...choice, keyword: 'required', params: { missingProperty } }];
}

function pathOf({ instancePath }: ErrorObject, data: unknown): DataPath {
  let value = data;
  return instancePath
    .split('/')
    .slice(1)
    .map((segment) => {
      const key = Array.isArray(value) ? Number(segment) : segment.replaceAll('~1', '/').replaceAll('~0', '~');
      value = Reflect.get(Object(value), key);
      return key;
    });
}

function explain(error: ErrorObject, subject: string): Finding {
  const { keyword, params, data, parentSchema, propertyName } = error;
  const suggestion: string | undefined = parentSchema?.description;
  const knownKeys = Object.keys(parentSchema?.properties ?? {});
  if (propertyName !== undefined) {
    return { key: propertyName, message: `${subject} cannot have the key ${quoted(propertyName)}.`, suggestion };
  }
  switch (keyword) {
    case 'required':
      return explainMissing(subject, params.missingProperty, error, knownKeys);
    case 'additionalProperties': {
      const key: string = params.additionalProperty;
      const suggestion = didYouMean(key, knownKeys) ?? `The keys are ${knownKeys.join(', ')}.`;
      return { key, message: `${subject} has the unknown key ${quoted(key)}.`, suggestion };
    }
    case 'enum':
    case 'const': {
      const allowed: string[] = (params.allowedValues ?? [params.allowedValue]).map(String);
      const choices = allowed.length === 1 ? `It must be ${allowed[0]}.` : `It must be one of ${allowed.join(', ')}.`;
      const seen = typeof data === 'string' ? `the unknown value ${quoted(data)}` : `a value that is ${kindOf(data)}`;
      return { message: `${subject} has ${seen}.`, suggestion: didYouMean(String(data), allowed) ?? choices };
    }
    case 'type': {
      const expected = new Set([params.type].flat().map((type: string) => TYPE_WORDS[type]));
      return { message: `${subject} must be ${[...expected].join(' or ')}, but is ${kindOf(data)}.`, suggestion };
    }
    case 'pattern':
    case 'not':
    case 'oneOf':
      return { message: `${subject} does not have the right form.`, suggestion };
    default: {
      const isEmpty = /^min[A-Z]/.test(keyword) && params.limit === 1;
      return { message: `${subject} ${isEmpty ? 'must not be empty' : error.message}.`, suggestion };
    }
  }
}

function explainMissing(subject: string, missing: string, error: ErrorObject, knownKeys: string[]): Finding {
  const present = Object.keys(isRecord(error.data) ? error.data : {});
  const slip = present.find((key) => !knownKeys.includes(key) && nearest(key, [missing]));
  const message = `${subject} is missing the required key "${missing}".`;
  if (slip !== undefined) return { key: slip, message, suggestion: `Did you mean "${missing}" for ${quoted(slip)}?` };
  return { message, suggestion: error.parentSchema?.properties?.[missing]?.description };
}

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (typeof value === 'boolean') return String(value);
  return TYPE_WORDS[Array.isArray(value) ? 'array' : typeof value] ?? `a ${typeof value}`;
}
