import { InputError, ToolError } from '../../core/errors.js';
import { describeIssues, isZodSchema, parse, type ZodSchema } from './output-schema.js';
import { type StateValues, valueAt } from './state.js';

/** The caller's fields, with the schema's defaults and conversions. Fields that it does not name are kept. */
export async function checkInitialState(schema: ZodSchema | undefined, fields: StateValues, builtIn: StateValues) {
  if (schema === undefined) return fields;
  // A strict schema must not trip over `cwd`, `input` or `--agent`, and one that names them must find them.
  const { agentType, ...own } = fields;
  const named = Object.entries({ ...builtIn, ...(agentType && { agentType }) }).filter(([key]) =>
    schemaOfKey(schema, key),
  );
  const parsed = await parse(schema, { ...own, ...Object.fromEntries(named) });
  if (!parsed.success) {
    throw new InputError(
      'invalid_input',
      `The input does not match stateSchema: ${describeIssues(parsed.error.issues)}.`,
    );
  }
  const isOwn = ([key]: [string, unknown]) => key !== 'config' && key !== 'cwd' && (key !== 'input' || key in fields);
  return { ...fields, ...Object.fromEntries(Object.entries(parsed.data ?? {}).filter(isOwn)) };
}

/** Checks only the key that was written, so that the cost does not grow with the state. */
export async function checkStateKey(schema: ZodSchema | undefined, key: string, value: unknown): Promise<unknown> {
  const ofKey = schema && schemaOfKey(schema, key);
  if (ofKey === undefined) return value;
  const parsed = await parse(ofKey, value);
  if (parsed.success) return parsed.data;
  throw new ToolError(
    'invalid_state',
    `the state does not match stateSchema: ${describeIssues(parsed.error.issues, [key])}`,
  );
}

function schemaOfKey(schema: ZodSchema, key: string): ZodSchema | undefined {
  const ofKey = valueAt((schema as { shape?: unknown }).shape, [key]);
  return isZodSchema(ofKey) ? ofKey : undefined;
}
