import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import schema from '../../schemas/workflow.schema.json';
import { generateSchemas } from '../../scripts/schemas/generate.js';
import { ACTION_NAMES, hasTrait } from '../../src/workflow/actions.js';
import { PARAM_KEYS, WORKFLOW_KEYS } from '../../src/workflow/compile.js';
import { boundSteps, plan, workflowOf } from '../support/workflows.js';

test('the published schema is up to date with the tables (if not, run: npx tsx scripts/schemas/update.ts)', () => {
  expect(schema).toEqual(generateSchemas().workflow);
});

test('the keys of a workflow and of a parameter are those of the schema', () => {
  expect(Object.keys(schema.properties)).toEqual(WORKFLOW_KEYS);
  expect(Object.keys(schema.definitions.param.properties)).toEqual(PARAM_KEYS);
});

test.each(ACTION_NAMES)('%s either sends input, observes or opens a page', (action) => {
  expect(['sendsInput', 'observes', 'opensPage'].filter((trait) => hasTrait(action, trait))).toHaveLength(1);
});

test("the schema compiles under ajv's defaults, as in a user's own program", () => {
  const validate = new Ajv({ logger: false }).compile(schema);
  expect(validate(workflowOf([{ action: 'fill', selector: 'a', value: { name: null } }]))).toBe(true);
  expect(validate(workflowOf([{ action: 'fill', selector: 'a' }]))).toBe(false);
});

const target = { selector: { source: 'a', parts: [{ kind: 'css', css: 'a' }] } };

test.each([
  [
    { action: 'click', selector: 'a', dialog: 'accept', wait_for: 'a' },
    { target, dialog: 'accept', waitFor: target.selector },
  ],
  [
    { action: 'hover', selector: 'a', context: 'footer' },
    { target: { ...target, scope: { kind: 'footer', source: 'footer' } } },
  ],
  [
    { action: 'fill-list', selector: 'a', values: ['{list}', 3, 'x{flag}'] },
    { target, values: ['1', '2', '3', 'xfalse'] },
  ],
  [
    { action: 'check', selector: 'a' },
    { target, checked: true },
  ],
  [
    { action: 'check', selector: 'a', value: '{flag}' },
    { target, checked: false },
  ],
  [{ action: 'key-press', key: 'Control+A' }, { key: 'Control+A' }],
  [
    { action: 'wait', duration_ms: 5 },
    { durationMs: 5, hidden: false },
  ],
  [
    { action: 'wait', selector: 'a', state: 'hidden' },
    { target, hidden: true },
  ],
  [
    { action: 'assert', selector: 'a', expected_text: '{flag}', expected_value: '' },
    { target, hidden: false, expectedText: { value: 'false', hasParameter: true }, expectedValue: '' },
  ],
  [{ action: 'screenshot', screenshot_name: 'a-{flag}' }, { name: 'a-false' }],
])('binds %j', async (written, fields) => {
  const params = { list: { type: 'string[]', default: [1, 2] }, flag: { type: 'boolean', default: false } };
  expect(boundSteps(await plan(workflowOf([written], { params })))).toEqual([{ action: written.action, ...fields }]);
});

test.each([
  [{ action: 'clcik' }, /unknown value "clcik". Did you mean "click"/],
  [{ action: 'click', selecter: 'a' }, /missing the required key "selector". Did you mean "selector" for "selecter"/],
  [{ action: 'wait' }, /missing the required key "selector" or "duration_ms"/],
  [{ action: 'wait', selector: 'a', duration_ms: 1 }, /not both/],
  [{ action: 'click', selector: ['data-x'] }, /must be text, but is a list. Put it in double quotes/],
  [{ action: 'click', selector: 'a', wait_timeout_ms: '5s' }, /must be a whole number/],
  [{ action: 'fill', selector: 'a', value: null }, /but is empty/],
  [{ action: 'fill', selector: 'a', value: ['a', 'b'] }, /fill-list/],
  [{ action: 'check', selector: 'a', value: 'maybe' }, /true or false/],
  [{ action: 'key-press', key: 'Entre' }, /not a key/],
  [{ action: 'navigate', url: 'file:///tmp/page.html' }, /Only http and https/],
  [{ action: 'click', selector: 'a', condition: 'params.a > 1' }, /not understood/],
])('refuses %j', async (written, message) => {
  await expect(plan(workflowOf([written]))).rejects.toMatchObject({
    name: 'WorkflowValidationError',
    message: expect.stringMatching(message),
  });
});
