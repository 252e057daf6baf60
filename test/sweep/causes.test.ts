import { expect, test } from 'vitest';
import { causeOfFailure } from '../../src/sweep/causes.js';
import { groupByCause } from '../../src/sweep/result.js';

function failed(ref, code, step, facts = {}) {
  const run = { error: { code, message: `about ${ref}` }, failedAtStep: ref, conditions: [], writes: [], ...facts };
  return { place: { ref }, verdict: 'fail', cause: causeOfFailure(run, new Map([[ref, step]])) };
}

test('failures are grouped by code, action and shape of the selector, whatever their labels and messages', () => {
  const click = (selector) => ({ action: 'click', selector, wait_for: "textbox[name='Name']" });
  const groups = groupByCause([
    failed('a', 'ambiguous', click("text('Add Pool')")),
    failed('b', 'not_found', click("text('Add Pool')")),
    failed('c', 'not_found', click('text("Add Bob\'s Zone")')),
    failed('d', 'not_found', click("text('Add Pool')"), { failure: { phase: 'wait_for' } }),
    failed('e', 'write_refused', click('button'), { writes: [{ method: 'POST', status: 403, verdict: 'refused' }] }),
    failed('f', 'postcondition_failed', undefined, { conditions: [{ name: 'resource_deleted', status: 'failed' }] }),
  ]);
  expect(groups.map(({ code, at, workflows }) => [code, at, workflows.map(({ place }) => place.ref).join('')])).toEqual(
    [
      ['not_found', 'click text(…)', 'bc'],
      ['ambiguous', 'click text(…)', 'a'],
      ['not_found', 'click then wait_for textbox[name=…]', 'd'],
      ['write_refused', 'POST answered 403', 'e'],
      ['postcondition_failed', 'resource_deleted', 'f'],
    ],
  );
});
