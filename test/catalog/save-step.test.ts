import { expect, test } from 'vitest';
import { Catalog } from '../../src/catalog/catalog.js';
import { Outline } from '../../src/runner/outline.js';
import { tempFolder } from '../support/cli.js';
import { plan, workflowOf, workflowYaml } from '../support/workflows.js';

const click = (id, rest) => ({ id, action: 'click', selector: 'button', ...rest });
const child = (id, rest) => ({ id, action: 'run-workflow', workflow: 'pool/create', ...rest });
const SET = { Port: 81 };

async function planned(steps, options = { set: SET }, rest = {}) {
  const files = {
    'workflows/pool/create.yaml': workflowYaml([click('save')], { id: 'pool-create', operation: 'create' }),
  };
  const catalog = await Catalog.open(tempFolder(files));
  return plan(workflowOf(steps, { operation: 'update', ...rest }), { catalog, ...options });
}
const idsOf = (whole) => new Outline(whole).steps.map(({ id }) => id).join(' ');

test.each([
  ['the last click', [click('edit'), click('save')], 'edit set-fields save'],
  [
    'a click that may not come',
    [click('save'), click('sure', { when: { visible: 'dialog' } })],
    'set-fields save sure',
  ],
  ['a composite with one save', [child('pool')], 'pool pool/set-fields pool/save'],
])('the fields are set before the save, with %s', async (_, steps, ids) => {
  expect(idsOf(await planned(steps))).toBe(ids);
});

test("a run-workflow step sets its own child's fields", async () => {
  expect(idsOf(await planned([child('a'), child('b', { set: SET })], {}))).toBe('a a/save b b/set-fields b/save');
});

test('a run that starts at the save sets the fields too', async () => {
  const outline = new Outline(await planned([click('edit'), click('save')]), 'save');
  expect(outline.steps.map((step) => outline.isSkipped(step))).toEqual([true, false, false]);
});

test.each([
  [[click('edit'), { id: 'enter', action: 'key-press', key: 'Enter' }], {}, /does not end with a click/],
  [[click('open')], { operation: 'read' }, /only reads/],
  [[child('a'), click('save')], {}, /several saves/],
])('it is refused where there is no one save: %#', async (steps, rest, message) => {
  await expect(planned(steps, undefined, rest)).rejects.toThrow(message);
});

test.each([['Port=81'], [{ Port: null }], [{ Port: { a: 1 } }], [{ ' ': 1 }]])('%j cannot be set', async (set) => {
  await expect(planned([click('save')], { set })).rejects.toMatchObject({ code: 'invalid_option' });
});

test('a label makes a secret of its value by its last words', async () => {
  const set = { 'Login > Password': 'a', PIN: 'b', 'Secret Name': 'c', 'Token Lifetime': 30, 'Ask for password': true };
  expect((await planned([click('save')], { set })).secrets.values).toEqual(['a', 'b']);
});
