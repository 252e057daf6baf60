import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { parseStepCondition } from '../../src/workflow/step-condition.js';
import { fill, plan, workflowOf } from '../support/workflows.js';

const optional = { required: false };

test.each([
  ['params.x is set', 0, true],
  ['params.x is set', false, true],
  ['params.x is set', '', false],
  ['params.x is set', [], false],
  ['params.x is not set', null, true],
  ['params.x == Round Robin', 'Round Robin', true],
  ['params.x == "a && b"', 'a && b', true],
  ['params.x == 80', 80, true],
  ['params.x == 1.10', '1.1', false],
  ['params.x == {y}', 'why', true],
  ['params.x != a', undefined, true],
  ['params.x != a', 'a', false],
])('%s with %j is %s', async (condition, x, holds) => {
  const workflow = workflowOf([fill('a', { condition })], { params: { x: optional, y: { default: 'why' } } });
  expect((await plan(workflow, { params: { x } })).steps[0].skipped).toBe(!holds);
});

test.each([
  'x is set',
  'params.x',
  'params.x = a',
  'params.x === a',
  'params.x ==',
  'params.x == a and params.y == b',
  "params.x == 'a",
])('%s is a load error', (condition) => expect(() => parseStepCondition(condition)).toThrow(/not understood/));

test('any text is a condition or gives our own error', () => {
  const unit = fc.constantFrom('params.x', ' is ', 'not ', 'set', '==', '!=', ...' \'"{}a\n');
  const property = fc.property(fc.string({ unit }), (text) => {
    try {
      expect(parseStepCondition(text).param).toMatch(/^x/);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a postcondition's subject is its argument, else the name, and absent where that is unset", async () => {
  const postconditions = [
    'resource_deleted',
    'resource_deleted: {name}-lb',
    { resource_name_in_list: { name: null } },
    'resource_deleted: {x}-lb',
  ];
  const planned = await plan(workflowOf([fill('a')], { params: { name: {}, x: optional }, postconditions }), {
    params: { name: 'shop' },
  });
  expect(planned.postconditions.map(({ subject }) => subject({})?.value)).toEqual([
    'shop',
    'shop-lb',
    'shop',
    undefined,
  ]);
});
