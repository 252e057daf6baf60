import { expect, test } from 'vitest';
import { Secrets } from '../../src/core/secrets.js';
import { maskState } from '../../src/graphs/engine/result-fields.js';
import { SecretRedactor } from '../../src/graphs/engine/saved/secret-references.js';
import { maskRecord } from '../../src/report/run-record.js';
import { maskResult } from '../../src/runner/masking.js';

const secrets = new Secrets();
secrets.add('console');

const withWord = (names) => Object.fromEntries(names.split(' ').map((name) => [name, 'a_console']));
const RESULT = {
  ...withWord('workflowId label operation resource object status failedAtStep sideEffects proof'),
  steps: [withWord('stepId action status error screenshotPath snapshotPath')],
  error: withWord('code message'),
  conditions: [withWord('name status')],
  writes: [withWord('stepId method path verdict')],
  outputs: withWord('code status'),
  warnings: ['a_console'],
};

test('a result anywhere in the state is masked as the runner masks it, and what a node added is masked too', () => {
  expect(maskState({ all: [{ ...RESULT, note: 'console' }], other: { workflowId: 'console' } }, secrets)).toEqual({
    all: [{ ...maskResult(RESULT, secrets), note: '***' }],
    other: { workflowId: '***' },
  });
});

test('a saved run keeps the same fields', () => {
  const redactor = new SecretRedactor(secrets, { password: 'console' });
  redactor.learn();
  const saved = JSON.stringify(redactor.redact(RESULT, 'node'));
  const masked = saved.replaceAll('{"$text":["a_",{"$secret":["password"]}]}', '"a_***"');
  expect(JSON.parse(masked)).toEqual(maskResult(RESULT, secrets));
});

test("a report's record keeps them too", () => {
  const steps = [{ ...RESULT.steps[0], description: 'console' }];
  expect(maskRecord({ ...RESULT, steps, params: [{ value: 'console' }] }, secrets)).toMatchObject({
    ...maskResult(RESULT, secrets),
    steps: [{ stepId: 'a_console', screenshotPath: 'a_console', description: '***', error: 'a_***' }],
    params: [{ value: '***' }],
  });
});
