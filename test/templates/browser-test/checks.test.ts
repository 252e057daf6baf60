import { expect, it } from 'vitest';
import { planStep } from '../../../src/catalog/plan-step.js';
import { prove } from '../../../src/graphs/templates/browser-test/checks.js';

const FILL = { action: 'fill', selector: 'input', value: 'shop' };
const SAVE = { action: 'click', selector: 'button' };
const ROW = { action: 'assert', selector: "row:has-text('shop')" };
const GONE = { ...ROW, state: 'hidden' };

/** The places of the steps that check these expectations, in a recording whose click wrote. */
async function checksFor(steps, ...expectations) {
  const plans = await Promise.all(steps.map((step) => planStep(step)));
  const operations = plans.map(({ steps: [{ preview, description }] }, owner) => ({
    step: preview,
    description,
    owner,
    role: 'step',
  }));
  const assertions = expectations.map((expected, index) => ({ description: `Claim ${'AB'[index]}`, expected }));
  return prove(
    assertions,
    operations,
    steps.findIndex(({ action }) => action === 'click'),
  ).map(({ check }) => check.owner);
}

it.each([
  ['names it', [SAVE, { action: 'assert', selector: 'dialog', description: 'claim a.' }, ROW], ['shop'], [1]],
  ['has its expected text', [FILL, SAVE, ROW], ['shop'], [2]],
  ['is a wait_for with that text', [FILL, { ...SAVE, wait_for: ROW.selector }], ['shop'], [1]],
  [
    'has the text that its sentence is about',
    [FILL, SAVE, ROW, GONE],
    ['"shop" is no longer listed', 'shop is listed'],
    [3, 2],
  ],
  [
    'looks for a denial that the page itself says',
    [{ action: 'assert', selector: "text('Not found')" }],
    ['Not found'],
    [0],
  ],
])('takes for an assertion the check that %s', async (_case, steps, expectations, places) => {
  expect(await checksFor(steps, ...expectations)).toEqual(places);
});

it.each([
  ['a step that only names it', [{ ...SAVE, description: 'Claim A' }], ['shop']],
  ['a check of a longer name', [SAVE, { ...ROW, selector: "row:has-text('shop-2')" }], ['shop']],
  [
    'a check of the form before the save',
    [FILL, { action: 'assert', selector: 'input', expected_value: 'shop' }, SAVE],
    ['shop'],
  ],
  ['a check of the opposite', [SAVE, GONE], ['shop']],
  ['a check that leaves out a number', [SAVE, ROW], ['shop has the port 80']],
  ['a check that leaves out a quoted text', [SAVE, ROW], ["'shop' is 'Active'"]],
  ["another assertion's check", [SAVE, ROW], ['shop', 'shop']],
])('does not take %s', async (_case, steps, expectations) => {
  await expect(checksFor(steps, ...expectations)).rejects.toThrow('recorded no check for');
});
