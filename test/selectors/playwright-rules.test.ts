import { expect, it } from 'vitest';
import { regExpOf, ruleOf } from '../../src/injected/bundles/inspect/locator.js';
import { rankContained, rankWhole } from '../../src/selectors/text-match.js';

const words = (value) => ({ value, hasParameter: false });
const parameter = (value, parameters?) => ({ value, hasParameter: true, parameters });

it.each([
  [words('Connected'), 'Now connected', true],
  [words('Connected'), 'Disconnected', false],
  [words('Connected'), 'StatusConnected', true],
  [words('Connected'), 'DISCONNECTED', false],
  [words('Pool'), '3 Pools', true],
  [words('3 pools'), '13 pools', false],
  [words('(new)'), 'shop(new)', true],
  [parameter('physics'), 'Saved physics.', true],
  [parameter('physics'), 'Saved Physics.', false],
  [parameter('app'), 'app-2', false],
  [parameter('app-', ['app']), 'app-2', true],
  [parameter('app-', ['app']), 'App-2', false],
  [parameter('app-'), 'app-2', false],
  [parameter('saved shop', ['shop']), 'Saved shop', true],
])("a generated test's wait for %j takes %j as the workflow's does: %s", (wanted, shown, holds) => {
  expect(rankContained(shown, wanted) !== undefined).toBe(holds);
  expect(regExpOf(ruleOf(wanted, 'contained')).test(shown)).toBe(holds);
});

it.each([
  [words('save'), 'Save', true],
  [parameter('physics'), 'physics', true],
  [parameter('physics'), 'Physics', false],
])("a generated test's click on %j takes %j as the workflow's does: %s", (wanted, shown, holds) => {
  expect(rankWhole(shown, wanted) !== undefined).toBe(holds);
  expect(regExpOf(ruleOf(wanted, 'whole')).test(shown)).toBe(holds);
});
