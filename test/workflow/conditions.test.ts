import { expect, test } from 'vitest';
import { plan, workflowOf } from '../support/workflows.js';

const STEPS = [{ action: 'click', selector: 'a' }];
const params = { name: { default: 'shop' }, other: { default: 'cart' } };

test.each([
  ['preconditions', 'user_logged_in', 'logged-in', undefined],
  ['preconditions', 'resource_name_in_list: {name}', 'row-present', 'shop'],
  ['preconditions', 'resource_exists', 'row-present', 'shop'],
  ['preconditions', 'resource_deleted', undefined, undefined],
  ['postconditions', 'user_logged_in', 'logged-in', undefined],
  ['postconditions', 'resource_name_in_list', 'row-present', 'shop'],
  ['postconditions', 'resource_name_in_list: {other}', 'row-present', 'cart'],
  ['postconditions', 'resource_removed_from_list', 'row-absent', 'shop'],
  ['postconditions', "resource_deleted: 'a: b'", 'row-absent', 'a: b'],
  ['postconditions', 'resource_list_page_visible', 'list-shown', undefined],
  ['postconditions', 'list_page_visible', 'list-shown', undefined],
  ['postconditions', 'constructor', undefined, undefined],
])('in %s, "%s" claims %s about %s', async (list, written, claim, subject) => {
  const [condition] = (await plan(workflowOf(STEPS, { params, [list]: [written] })))[list];
  expect([condition.claim, condition.subject({})?.value]).toEqual([claim, subject]);
});
