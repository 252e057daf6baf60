import { createRequire } from 'node:module';
import type { Ajv, ValidateFunction } from 'ajv';
import { z } from 'zod';
import { ToolError } from '../../core/errors.js';
import { InvalidOutputError } from './errors.js';

type JsonSchema = Record<string, unknown>;

interface Issue {
  path: readonly PropertyKey[];
  message: string;
}

type Parsed = { success: true; data: unknown } | { success: false; error: { issues: readonly Issue[] } };

/** Matched by shape, because the user's Zod may be another copy than ours. */
export interface ZodSchema {
  safeParse(value: unknown): Parsed;
  safeParseAsync(value: unknown): Promise<Parsed>;
}

export type OutputSchema = ZodSchema | { jsonSchema: JsonSchema };

const MAX_ISSUES_SHOWN = 10;
const validators = new WeakMap<JsonSchema, ValidateFunction>();

export function isZodSchema(schema: unknown): schema is ZodSchema {
  return typeof (schema as Partial<ZodSchema> | null | undefined)?.safeParse === 'function';
}

/** The value as the schema gives it back, with its defaults filled in. */
export async function checkOutput(schema: OutputSchema | undefined, value: unknown): Promise<unknown> {
  if (schema === undefined) return value;
  const parsed = await parse(schema, value);
  if (parsed.success) return parsed.data;
  throw new InvalidOutputError(describeIssues(parsed.error.issues), value);
}

export async function parse(schema: OutputSchema, value: unknown): Promise<Parsed> {
  if (!isZodSchema(schema)) return parseWithJsonSchema(schema.jsonSchema, value);
  try {
    // Several times faster, but it throws on meeting an async refinement.
    return schema.safeParse(value);
  } catch {
    return schema.safeParseAsync(value);
  }
}

export function describeIssues(issues: readonly Issue[], root: PropertyKey[] = []): string {
  const lines = issues.slice(0, MAX_ISSUES_SHOWN).map(({ path, message }) => {
    const place = [...root, ...path].map(String).join('.');
    return place === '' ? message : `${place}: ${message}`;
  });
  if (issues.length > lines.length) lines.push(`and ${issues.length - lines.length} more`);
  return lines.join('; ');
}

/** What an agent is asked to answer with. */
export function jsonSchemaOf(schema: OutputSchema): JsonSchema {
  if (!isZodSchema(schema)) return schema.jsonSchema;
  if (!('_zod' in schema)) {
    throw new ToolError('invalid_schema', "An agent's schema must be made with Zod 4, which catwalk exports as z.");
  }
  return z.toJSONSchema(schema as z.ZodType, { target: 'draft-7', io: 'input', unrepresentable: 'any' });
}

/** Throws for a schema that is not one. */
export function compileJsonSchema(schema: JsonSchema): ValidateFunction {
  let validate = validators.get(schema);
  if (validate === undefined) {
    // `require`, because validating a graph is synchronous and most graphs never need the compiler.
    const build = String(schema.$schema).includes('2020-12') ? 'ajv/dist/2020.js' : 'ajv';
    const Compiler: typeof Ajv = createRequire(import.meta.url)(build);
    const { $schema: _dialect, ...rules } = schema;
    validate = new Compiler({ allErrors: true, strict: false, validateFormats: false, logger: false }).compile(rules);
    validators.set(schema, validate);
  }
  return validate;
}

function parseWithJsonSchema(schema: JsonSchema, value: unknown): Parsed {
  const validate = compileJsonSchema(schema);
  if (validate(value)) return { success: true, data: value };
  const issues = (validate.errors ?? []).map(({ instancePath, message, params }) => {
    const detail = params.additionalProperty ?? params.allowedValues;
    return {
      path: instancePath.split('/').slice(1),
      message: detail === undefined ? String(message) : `${message} (${JSON.stringify(detail)})`,
    };
  });
  return { success: false, error: { issues } };
}
