import { isRecord, parseJson } from '../../../core/data-path.js';
import type { JsonSchema } from '../provider.js';

/** One place in a schema, as OpenAI's strict mode can say it. */
export interface AnswerShape {
  schema: JsonSchema;
  /** Could the model have written this value for this shape? Chooses the branch of a union. */
  fits(value: unknown): boolean;
  decode(value: unknown): unknown;
  isJsonText?: boolean;
}

export interface Field {
  name: string;
  shape: AnswerShape;
  isOptional: boolean;
}

export function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function scalarShape(type: string, values?: unknown[]): AnswerShape {
  return {
    schema: { type, ...(values && type !== 'null' ? { enum: values } : {}) },
    fits: (value) => values?.includes(value) ?? typeOf(value) === (type === 'integer' ? 'number' : type),
    decode: (value) => value,
  };
}

export function arrayShape(item: AnswerShape): AnswerShape {
  return {
    schema: { type: 'array', items: item.schema },
    fits: (value) => Array.isArray(value) && value.every(item.fits),
    decode: (value) => (Array.isArray(value) ? value.map(item.decode) : value),
  };
}

/** Every field is required, so the model writes null for one that it leaves out. */
export function objectShape(fields: Field[]): AnswerShape {
  const byName = new Map(fields.map((field) => [field.name, field]));
  const schemaOf = ({ shape, isOptional }: Field) => (isOptional ? orNull(shape.schema) : shape.schema);
  const decodeEntry = ([name, value]: [string, unknown]) => {
    const field = byName.get(name);
    if (value === null && field?.isOptional && !field.shape.fits(null)) return [];
    return [[name, field ? field.shape.decode(value) : value]];
  };
  return {
    schema: {
      type: 'object',
      properties: Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)])),
      required: [...byName.keys()],
      additionalProperties: false,
    },
    fits: (value) =>
      isRecord(value) &&
      Object.keys(value).every((name) => byName.has(name)) &&
      fields.every(({ name, shape, isOptional }) => (isOptional && value[name] == null) || shape.fits(value[name])),
    decode: (value) => (isRecord(value) ? Object.fromEntries(Object.entries(value).flatMap(decodeEntry)) : value),
  };
}

export function unionShape(branches: AnswerShape[]): AnswerShape {
  return {
    schema: { anyOf: branches.map((branch) => branch.schema) },
    fits: (value) => branches.some((branch) => branch.fits(value)),
    decode(value) {
      const branch = branches.find((candidate) => candidate.fits(value));
      return branch ? branch.decode(value) : value;
    },
  };
}

/** For what strict mode cannot say at all, such as a map with free keys: a string that holds the value as JSON. */
export function jsonTextShape(original: JsonSchema): AnswerShape {
  return {
    schema: { type: 'string', description: `A JSON value, as text, that fits: ${JSON.stringify(original)}` },
    isJsonText: true,
    fits: (value) => typeof value === 'string',
    decode(value) {
      const parsed = typeof value === 'string' ? parseJson(value) : undefined;
      return parsed === undefined ? value : parsed;
    },
  };
}

function orNull(schema: JsonSchema): JsonSchema {
  if (!Array.isArray(schema.anyOf)) return { anyOf: [schema, { type: 'null' }] };
  const hasNull = schema.anyOf.some((branch) => branch.type === 'null');
  return hasNull ? schema : { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] };
}
