import fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { strictFormat } from '../../src/graphs/agents/codex/strict-schema.js';
import { checkStrictSchema, underStrictSchema } from '../support/scripted-model/strict-mode.js';

/** The answer as a model writes it under the strict schema, and as it comes back. */
function roundTrip(original, answer) {
  const format = strictFormat(original);
  checkStrictSchema(format.schema);
  const written = underStrictSchema(format.schema, answer);
  return { written, schema: format.schema, decoded: format.decode(written) };
}

const jsonSchema = (schema) => z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
const Tree = z.object({ name: z.string(), kids: z.lazy(() => z.array(Tree)).optional() });

it.each([
  ['an optional field', z.object({ a: z.string().optional() }), {}, { a: null }],
  ['a field with a default', z.object({ a: z.string().default('x') }), {}, { a: null }],
  ['a null that means null', z.object({ a: z.string().nullish() }), { a: null }, { a: null }],
  ['a map', z.object({ a: z.record(z.string(), z.int()) }), { a: { b: 1 } }, { a: '{"b":1}' }],
  ['anything', z.object({ a: z.unknown() }), { a: '12' }, { a: '"12"' }],
  ['a tuple', z.object({ a: z.tuple([z.string(), z.int()]) }), { a: ['b', 1] }, { a: '["b",1]' }],
  ['a text or a map', z.union([z.string(), z.record(z.string(), z.int())]), '{}', { value: '"{}"' }],
  ['an intersection', z.intersection(z.string().min(1), z.string().max(3)), 'ab', { value: '"ab"' }],
  ['a list as the root', z.array(z.object({ a: z.int().optional() })), [{}], { value: [{ a: null }] }],
  ['null as the answer', z.string().nullable(), null, { value: null }],
  ['a field called value', z.object({ value: z.int() }), { value: 1 }, { value: 1 }],
  ['mixed literals', z.literal(['a', 1, null]), 1, { value: 1 }],
  ['a tree', Tree, { name: 'a', kids: [{ name: 'b' }] }, { name: 'a', kids: [{ name: 'b', kids: null }] }],
])('carries %s', (_what, schema, answer, written) => {
  const trip = roundTrip(jsonSchema(schema), answer);
  expect(trip.written).toEqual(written);
  expect(trip.decoded).toStrictEqual(answer);
});

it("reads a null by the union's branch that it is in", () => {
  const schema = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('optional'), a: z.string().optional() }),
    z.object({ kind: z.literal('nullable'), a: z.string().nullable() }),
  ]);
  const { decode } = strictFormat(jsonSchema(schema));
  expect(decode({ value: { kind: 'optional', a: null } })).toStrictEqual({ kind: 'optional' });
  expect(decode({ value: { kind: 'nullable', a: null } })).toStrictEqual({ kind: 'nullable', a: null });
});

it('tells the model in words of the limits that it takes out', () => {
  const links = { type: 'array', uniqueItems: true, description: 'Links', items: { type: 'string', format: 'uri' } };
  expect(roundTrip({ properties: { links }, required: ['links'] }, { links: [] }).schema.properties.links).toEqual({
    type: 'array',
    description: 'Links (uniqueItems: true)',
    items: { type: 'string', description: '(format: "uri")' },
  });
});

it('leaves a wrong answer wrong, for the caller to refuse', () => {
  const { decode } = strictFormat(jsonSchema(z.object({ a: z.string() })));
  expect(decode({ a: null, b: 1 })).toStrictEqual({ a: null, b: 1 });
});

it('brings back any answer to any schema', () => {
  const pair = (schema) => (value) => ({ schema, value });
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.string().map(pair(z.string())),
      fc.integer().map(pair(z.int())),
      fc.constantFrom(null, true).map(pair(z.boolean().nullable())),
      tie('node').map(({ schema, value }) => pair(z.array(schema))([value])),
      tie('node').map(({ schema, value }) => pair(z.record(z.string(), schema))({ key: value })),
      tie('node').map(({ schema, value }) => pair(z.union([z.literal(false), schema]))(value)),
      tie('node').map(({ schema, value }) => pair(z.object({ a: schema, b: z.string().optional() }))({ a: value })),
      tie('node').map(({ schema, value }) => pair(z.object({ a: schema.optional() }))({ a: value })),
    ),
  }));
  const property = fc.property(node, ({ schema, value }) => {
    expect(roundTrip(jsonSchema(schema), value).decoded).toEqual(value);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});
