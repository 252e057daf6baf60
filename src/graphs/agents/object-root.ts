import { isRecord } from '../../core/data-path.js';
import type { JsonSchema } from './provider.js';

/** A schema as an agent accepts it, and the way back from its answer to one that fits the original. */
export interface AnswerFormat {
  schema: JsonSchema;
  decode(answer: unknown): unknown;
}

const COMBINATORS = ['anyOf', 'oneOf', 'allOf', '$ref'];

/** Claude and Codex take only a plain object as the root, so anything else becomes `{value}`. */
export function withObjectRoot({ $schema: _dialect, ...schema }: JsonSchema): AnswerFormat {
  const isPlainObject = schema.type === 'object' && !COMBINATORS.some((keyword) => keyword in schema);
  if (isPlainObject) return { schema, decode: (answer) => answer };

  const { definitions, $defs, ...value } = rebaseReferences(schema);
  return {
    schema: {
      type: 'object',
      properties: { value },
      required: ['value'],
      additionalProperties: false,
      ...(definitions === undefined ? {} : { definitions }),
      ...($defs === undefined ? {} : { $defs }),
    },
    decode: (answer) => (isRecord(answer) && Object.keys(answer).join() === 'value' ? answer.value : answer),
  };
}

function rebaseReferences(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === '$ref' && typeof value === 'string'
      ? value.replace(/^#(?!\/(definitions|\$defs)\/)/, '#/properties/value')
      : value,
  );
}
