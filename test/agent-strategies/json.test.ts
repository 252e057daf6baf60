import { expect, it } from 'vitest';
import { extractJson } from '../../src/graphs/agents/json.js';

it.each([
  [' {"a": 1} ', { a: 1 }],
  ['null', null],
  ['A draft:\n```json\n{"a": 1}\n```\nThe answer:\n```\n{"a": 2}\n```', { a: 2 }],
  ['I set {name} and got {"a": "} \\" {"}, see [1].', { a: '} " {' }],
  ['The ports are [80, 443].', [80, 443]],
  ['{"code": "```json\\n1\\n```"}', { code: '```json\n1\n```' }],
  ['Cut off: {"a": {"b": 1}, "c": ', undefined],
  ['Broken: {"a": {"b": 1},}', undefined],
  ['No answer.', undefined],
])('reads %j', (message, value) => {
  expect(extractJson(message)).toEqual(value);
});
