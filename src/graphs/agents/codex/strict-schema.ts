import { isRecord } from '../../../core/data-path.js';
import { type AnswerFormat, withObjectRoot } from '../object-root.js';
import type { JsonSchema } from '../provider.js';
import {
  type AnswerShape,
  arrayShape,
  jsonTextShape,
  objectShape,
  scalarShape,
  typeOf,
  unionShape,
} from './answer-shape.js';

/** Limits that strict mode refuses, at least for some models. They are told to the model in words. */
const LIMITS = /^(format|pattern|default|uniqueItems|multipleOf|(min|max|exclusiveM)\w+)$/;

/** A JSON Schema under OpenAI's strict rules: every node typed, every object closed, every field required. */
export function strictFormat(original: JsonSchema): AnswerFormat {
  const translator = new Translator(original);
  const shape = translator.shapeOf(original);
  const root = withObjectRoot(shape.schema);
  const $defs = translator.definitions();
  return {
    schema: Object.keys($defs).length > 0 ? { ...root.schema, $defs } : root.schema,
    decode: (answer) => shape.decode(root.decode(answer)),
  };
}

class Translator {
  readonly #references = new Map<string, { name: string; shape?: AnswerShape }>();

  constructor(private readonly root: JsonSchema) {}

  definitions(): Record<string, JsonSchema | undefined> {
    return Object.fromEntries([...this.#references.values()].map(({ name, shape }) => [name, shape?.schema]));
  }

  shapeOf(node: unknown): AnswerShape {
    const schema = isRecord(node) ? node : {};
    const shape = this.#bareShapeOf(schema);
    if (shape === undefined) return jsonTextShape(this.#withDefinitions(schema));
    const description = describe(schema);
    // A reference may have no other keyword beside it.
    if (description === '' || shape.isJsonText || '$ref' in shape.schema) return shape;
    return { ...shape, schema: { ...shape.schema, description } };
  }

  /** Undefined where strict mode has no way to say it. */
  #bareShapeOf(schema: JsonSchema): AnswerShape | undefined {
    const { $ref, allOf, type } = schema;
    const branches = schema.anyOf ?? schema.oneOf;
    if (typeof $ref === 'string') return this.#reference($ref);
    if ((allOf || branches) && 'properties' in schema) return undefined;
    if (Array.isArray(allOf)) return allOf.length === 1 ? this.shapeOf(allOf[0]) : undefined;
    if (Array.isArray(branches)) return this.#union(branches);
    if ('const' in schema) return enumShape([schema.const]);
    if (Array.isArray(schema.enum)) return enumShape(schema.enum);
    if (Array.isArray(type)) return this.#union(type.map((one) => ({ ...schema, description: undefined, type: one })));
    if (type === 'object' || (type === undefined && 'properties' in schema)) return this.#object(schema);
    if (type === 'array') {
      return Array.isArray(schema.items) || schema.prefixItems ? undefined : arrayShape(this.shapeOf(schema.items));
    }
    return typeof type === 'string' ? scalarShape(type) : undefined;
  }

  #object(schema: JsonSchema): AnswerShape | undefined {
    const properties = isRecord(schema.properties) ? schema.properties : {};
    const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
    const names = Object.keys(properties);
    const { additionalProperties: rest, patternProperties } = schema;
    const isMap = names.length === 0 ? rest !== false : isRecord(rest) && Object.keys(rest).length > 0;
    if (isMap || patternProperties || required.some((name) => !names.includes(String(name)))) return undefined;
    return objectShape(
      names.map((name) => ({ name, shape: this.shapeOf(properties[name]), isOptional: !required.includes(name) })),
    );
  }

  #union(nodes: unknown[]): AnswerShape | undefined {
    const branches = nodes.map((node) => this.shapeOf(node));
    // JSON text in one branch could not be told from a string in another.
    return branches.some((branch) => branch.isJsonText) ? undefined : unionShape(branches);
  }

  #reference(pointer: string): AnswerShape {
    const entry = this.#references.get(pointer) ?? this.#define(pointer);
    return {
      schema: { $ref: `#/$defs/${entry.name}` },
      isJsonText: entry.shape?.isJsonText,
      fits: (value) => entry.shape?.fits(value) ?? false,
      decode: (value) => entry.shape?.decode(value),
    };
  }

  #define(pointer: string): { name: string; shape?: AnswerShape } {
    // It is listed before it is translated, because it may refer to itself.
    const entry: { name: string; shape?: AnswerShape } = { name: `shape${this.#references.size}` };
    this.#references.set(pointer, entry);
    const keys = pointer.split('/').slice(1);
    entry.shape = this.shapeOf(keys.reduce(childAt, this.root));
    return entry;
  }

  #withDefinitions({ $schema: _dialect, ...schema }: JsonSchema): JsonSchema {
    const { definitions, $defs } = this.root;
    return JSON.stringify(schema).includes('"$ref"') ? { ...schema, definitions, $defs } : schema;
  }
}

function childAt(node: unknown, pointerKey: string): unknown {
  const key = pointerKey.replaceAll('~1', '/').replaceAll('~0', '~');
  return typeof node === 'object' && node !== null ? Reflect.get(node, key) : undefined;
}

function enumShape(values: unknown[]): AnswerShape | undefined {
  const types = [...new Set(values.map(typeOf))];
  if (types.includes('object') || types.includes('array')) return undefined;
  const valuesOf = (type: string) => values.filter((value) => typeOf(value) === type);
  const shapes = types.map((type) => scalarShape(type, valuesOf(type)));
  return shapes.length > 1 ? unionShape(shapes) : shapes[0];
}

function describe(schema: JsonSchema): string {
  const limits = Object.entries(schema)
    // Zod bounds every integer by the safe range. That tells the model nothing, so it is left out.
    .filter(([keyword, value]) => LIMITS.test(keyword) && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER)
    .map(([keyword, value]) => `${keyword}: ${JSON.stringify(value)}`);
  return [schema.description, limits.length > 0 && `(${limits.join(', ')})`].filter(Boolean).join(' ');
}
