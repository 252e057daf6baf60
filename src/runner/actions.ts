import { aimAt } from '../browser/basic-tool.js';
import type { ActionName, BoundStep } from '../workflow/bound-step.js';
import type { ActionContext } from './action-context.js';
import { recordOf } from './field-names.js';
import { setFields } from './set-fields.js';

type Performer<Name extends ActionName> = (step: BoundStep<Name>, context: ActionContext) => Promise<unknown>;

/** How each action of the workflow format is performed. */
const PERFORMERS: { [Name in ActionName]: Performer<Name> } = {
  navigate: ({ url }, { browser }) => browser({ action: 'goto', url }),
  click: ({ target, dialog, gesture, promptText }, { browser }) =>
    browser({ action: 'click', ...aimAt(target), dialog, gesture, promptText }),
  fill: ({ target, value }, { browser }) => browser({ action: 'fill', ...aimAt(target), value }),
  'fill-list': async ({ target, values }, { browser }) => {
    for (const [index, value] of values.entries())
      await browser({ action: 'add_item', target, value, again: index > 0 });
  },
  select: ({ target, value, values }, { browser }) =>
    browser(values ? { action: 'select_only', target, values } : { action: 'select', target, value }),
  set: ({ fields }, context) => setFields(fields, context),
  selectLabel: ({ target, value }, { browser }) => browser({ action: 'select_label', target, value }),
  check: ({ target, checked }, { browser }) => browser({ action: 'set_checked', target, checked }),
  uncheck: ({ target }, { browser }) => browser({ action: 'set_checked', target, checked: false }),
  hover: ({ target }, { browser }) => browser({ action: 'hover', target }),
  drag: ({ target, to }, { browser }) => browser({ action: 'drag', target, to }),
  scroll: ({ target }, { browser }) => browser({ action: 'scroll', target }),
  'key-press': ({ key, target }, { browser }) => browser({ action: 'press', key, ...(target && aimAt(target)) }),
  wait: async ({ target, hidden, durationMs }, { browser }) => {
    if (target)
      await browser(hidden ? { action: 'expect', target, hidden } : { action: 'wait_for_selector', ...aimAt(target) });
    if (durationMs !== undefined) await browser({ action: 'pause', durationMs });
  },
  assert: ({ target, hidden, expectedText: text, expectedValue: value }, { browser }) =>
    browser({ action: 'expect', target, hidden, text, value }),
  screenshot: ({ name }, { screenshot }) => screenshot(name),
  extract: async ({ whole, target, as }, { browser, store, storeData }) => {
    if (!whole) return store(as, (await browser({ action: 'get_text', ...aimAt(target) })).text ?? '');
    if (whole === 'rows') return storeData(as, (await browser({ action: 'read_rows', target })).rows);
    storeData(as, recordOf((await browser({ action: 'read_fields', target })).fields));
  },
  upload: ({ target, files }, { browser }) => browser({ action: 'upload', target, files }),
  // Its child's steps are in the plan already, and the runner goes through them like any others.
  'run-workflow': async () => {},
};

export function perform<Name extends ActionName>(step: BoundStep<Name>, context: ActionContext): Promise<unknown> {
  return PERFORMERS[step.action](step, context);
}
