import { parseKeyChord } from '../core/keys.js';
import { fillName, parseTemplate, placeholdersOf, UnfitValueError } from '../selectors/template.js';
import type { Target } from '../selectors/types.js';
import type { WorkflowStep } from './definition.js';
import { readFieldValues } from './field-values.js';
import { parseBoolean } from './params.js';
import { COMMON_FIELDS, field, type StepField, type StepFields } from './step-fields.js';
import type { StepReader } from './step-reader.js';
import { buildUrl, checkUrl } from './url.js';
import { type Binder, itemsOf, textLookup, typedValue, type Values, writtenText } from './values.js';

export type ActionTrait =
  /** It acts on the page as a person would, so it may cause a write and is never repeated. */
  | 'sendsInput'
  /** It only looks at the page. */
  | 'observes'
  /** It opens a page of its own, so it does not depend on the page that the step before it left. */
  | 'opensPage'
  /** Several such steps suggest that a workflow fills in a form. */
  | 'fillsForm'
  /** It stores a value under the name in its `as`, for later placeholders. */
  | 'stores'
  /** It runs the workflow in its `workflow`, with the parameters in its `with`. */
  | 'runsChild';

/** One action of the workflow format. After changing its fields, run `npx tsx scripts/schemas/update.ts`. */
export interface ActionFormat {
  traits: readonly ActionTrait[];
  required?: StepFields;
  optional?: StepFields;
  /** At least one of these optional keys must be given. */
  needsOneOf?: readonly string[];
  /** Parses the step before any value is known. What its binder returns is the action's part of a `BoundStep`. */
  read(step: StepReader): Binder<object>;
}

/** A click other than a single one with the left button. */
export type Gesture = 'double' | 'right';

/** What an `extract` reads: one element's text, or a whole list or view. */
type Extraction = { as: string } & (
  | { whole?: undefined; target: Target }
  | { whole: 'rows' | 'fields'; target?: Target }
);

/** What an `extract` step puts in the result's `data`. Undefined for one that stores a text. */
export function wholeReadBy(step: WorkflowStep): 'rows' | 'fields' | undefined {
  return step.action === 'extract' ? (['rows', 'fields'] as const).find((key) => step[key] === true) : undefined;
}

/** The name under which a step stores a text, for the outputs and for later placeholders. */
export function storedName(step: WorkflowStep): string | undefined {
  return hasTrait(step.action, 'stores') && !wholeReadBy(step) ? writtenText(step.as) : undefined;
}

const DIALOG_ANSWERS = ['accept', 'dismiss'] as const;

const selector = field.selector(
  "The element: text('Save'), button:text('Save'), textbox[name='Name'], row:has-text('x') >> …, CSS or xpath=…",
);
const option = field.value('the option.');
const state = field.oneOf(['visible', 'hidden'], '"hidden" waits until the element is gone.');

/** Every action of a workflow. The runner has a table with the same names, which says how each is performed. */
export const ACTIONS = {
  navigate: {
    traits: ['opensPage'],
    required: { url: field.url('an http(s) address, or a path under the base URL.') },
    read(step) {
      const url = step.template('url', step.written('url').trim());
      step.attempt('url', () => checkUrl(url));
      return (values) => ({ url: buildUrl(url, values) });
    },
  },
  click: {
    traits: ['sendsInput', 'fillsForm'],
    required: { selector },
    optional: {
      dialog: field.oneOf(DIALOG_ANSWERS, 'the answer to the confirm() or prompt() that the click opens.'),
      value: field.typed('the text for the prompt() that the click opens.'),
      count: field.oneOf([1, 2], '2 for a double click.'),
      button: field.oneOf(['left', 'right'], '"right" opens a context menu.'),
    },
    read(step) {
      const target = step.target();
      const dialog = DIALOG_ANSWERS.find((answer) => answer === step.step.dialog);
      const text = step.has('value') ? step.text('value') : undefined;
      const [isDouble, isRight] = [step.step.count === 2, step.step.button === 'right'];
      if (isDouble && isRight) step.error('count', 'A click is a double click or a right click, not both.');
      if (text && dialog === 'dismiss') step.error('value', 'A prompt() that is dismissed takes no value.');
      const gesture: Gesture | undefined = isDouble ? 'double' : isRight ? 'right' : undefined;
      return (values) => ({
        target: target(values),
        ...(dialog && { dialog }),
        ...(gesture && { gesture }),
        ...(text && { promptText: text(values).value }),
      });
    },
  },
  fill: {
    traits: ['sendsInput', 'fillsForm'],
    required: { selector, value: field.typed('the text.') },
    read(step) {
      const [target, text] = [step.target(), step.text('value')];
      return (values) => ({ target: target(values), value: text(values).value });
    },
  },
  'fill-list': {
    traits: ['sendsInput'],
    required: { selector, values: field.list('a list, or the placeholder of a list parameter.') },
    read(step) {
      const [target, items] = [step.target(), step.list('values')];
      return (values) => ({ target: target(values), values: items(values) });
    },
  },
  select: {
    traits: ['sendsInput', 'fillsForm'],
    required: { selector },
    optional: {
      value: option,
      values: field.list('all that a multi-select is to hold, or the placeholder of a list parameter.'),
    },
    needsOneOf: ['value', 'values'],
    read(step): Binder<ReturnType<ReturnType<typeof readOption>> & { values?: string[] }> {
      if (!step.has('values')) return readOption(step);
      if (step.has('value')) step.error('values', 'A select has a value or values, not both.');
      const [target, items] = [step.target(), step.list('values')];
      return (values) => ({ target: target(values), value: '', values: items(values) });
    },
  },
  set: {
    traits: ['sendsInput', 'fillsForm'],
    required: { fields: field.map('the values by label, such as {Port: 8443}. "Section > Label" tells twins apart.') },
    read(step) {
      if (step.has('context')) step.error('context', 'A set step has no context.', 'Write "Section > Label".');
      const fields = readFieldValues(step, 'fields');
      return (values) => ({ fields: fields(values) });
    },
  },
  selectLabel: { traits: ['sendsInput'], required: { selector, value: option }, read: readOption },
  check: {
    traits: ['sendsInput'],
    required: { selector },
    optional: { value: field.value('true or false.') },
    read(step) {
      const [target, checked] = [step.target(), step.has('value') ? readChecked(step) : () => true];
      return (values) => ({ target: target(values), checked: checked(values) });
    },
  },
  uncheck: { traits: ['sendsInput'], required: { selector }, read: readTarget },
  hover: { traits: ['sendsInput'], required: { selector }, read: readTarget },
  drag: {
    traits: ['sendsInput'],
    required: { selector, to: field.selector('The element to drop it on. The context does not apply to it.') },
    read(step) {
      const [target, to] = [step.target(), step.selector('to')];
      return (values) => ({ target: target(values), to: { selector: to(values) } });
    },
  },
  scroll: { traits: ['sendsInput'], required: { selector }, read: readTarget },
  'key-press': {
    traits: ['sendsInput'],
    required: { key: field.key('a key or chord, such as Enter or Control+A.') },
    optional: { selector },
    read(step) {
      step.attempt('key', parseKeyChord);
      const [key, target] = [step.written('key'), step.has('selector') ? step.target() : undefined];
      return (values) => ({ key, ...(target && { target: target(values) }) });
    },
  },
  wait: {
    traits: ['observes'],
    optional: { selector, duration_ms: field.milliseconds('the milliseconds to pause for, such as 500.'), state },
    needsOneOf: ['selector', 'duration_ms'],
    read(step) {
      const hidden = step.step.state === 'hidden';
      const duration = step.has('duration_ms') ? { durationMs: Number(step.step.duration_ms) } : undefined;
      const target = step.has('selector') ? step.target() : undefined;
      if (target && duration)
        step.error(
          'duration_ms',
          'A wait has a selector or a duration, not both.',
          'To bound the wait, use wait_timeout_ms.',
        );
      if (hidden && !target) step.error('state', '"state: hidden" needs a selector.');
      return (values) => ({ hidden, ...duration, ...(target && { target: target(values) }) });
    },
  },
  assert: {
    traits: ['observes'],
    required: { selector },
    optional: {
      expected_text: field.text('text that the element must contain.'),
      expected_value: field.text('the value that the field must have.'),
      state,
    },
    read(step) {
      const [target, hidden] = [step.target(), step.step.state === 'hidden'];
      const text = step.has('expected_text') ? step.template('expected_text') : undefined;
      const value = step.has('expected_value') ? step.text('expected_value') : undefined;
      if (hidden && (text || value))
        step.error('state', 'What is hidden has no text or value to expect.', 'Put the text in the selector.');
      return (values) => ({
        target: target(values),
        hidden,
        ...(text && { expectedText: fillName(text, textLookup(values)) }),
        ...(value && { expectedValue: value(values).value }),
      });
    },
  },
  screenshot: {
    traits: ['observes'],
    optional: { screenshot_name: field.fileName("the file's name, without its ending.") },
    read(step) {
      const name = step.has('screenshot_name') ? step.text('screenshot_name') : undefined;
      return (values) => ({ ...(name && { name: name(values).value }) });
    },
  },
  'run-workflow': {
    traits: ['opensPage', 'runsChild'],
    required: { workflow: field.name('a reference such as origin-pool/create.') },
    optional: {
      with: field.map("the child's parameters, by name."),
      set: field.map("values by label, to set just before the child's save."),
      if_exists: field.oneOf(['skip', 'recreate', 'fail'], 'what a create does if its object is there already.'),
      if_missing: field.oneOf(['skip', 'fail'], 'what a delete does if its object is not there.'),
    },
    read(step) {
      const workflow = step.written('workflow');
      if (placeholdersOf(parseTemplate(workflow)).length > 0)
        step.error('workflow', '"workflow" takes no placeholder.', 'Give each child a step with a condition.');
      const set = step.has('set') ? readFieldValues(step, 'set') : undefined;
      return (values) => ({ workflow, ...(set && { set: set(values) }) });
    },
  },
  extract: {
    traits: ['observes', 'stores'],
    optional: {
      selector,
      as: field.identifier('a name of letters, digits and _, for the outputs and for later placeholders.'),
      rows: field.flag("true reads a whole list into the result's data, as records by column heading."),
      fields: field.flag("true reads a form or a detail view into the result's data, by label."),
    },
    read(step): Binder<Extraction> {
      const whole = wholeReadBy(step.step);
      if (whole === 'rows' && step.step.fields === true)
        step.error('fields', 'An extract reads rows or fields, not both.');
      if (step.has('context') && !step.has('selector')) step.error('context', 'A context needs a selector.');
      const target = step.has('selector') ? step.target() : undefined;
      const as = step.has('as') ? step.written('as') : (whole ?? '');
      if (whole) return (values) => ({ whole, as, ...(target && { target: target(values) }) });
      for (const key of ['selector', 'as'].filter((key) => !step.has(key)))
        step.error(key, `The extract step needs "${key}".`, 'Only "rows: true" and "fields: true" do without.');
      // A workflow with an error is never bound, so the empty selector is never seen.
      return (values) => ({ target: target?.(values) ?? { selector: { source: '', parts: [] } }, as });
    },
  },
  upload: {
    traits: ['sendsInput'],
    required: { selector, value: field.value('the file or files.') },
    read(step) {
      const [target, paths] = [step.target(), step.templates('value')];
      return (values) => ({
        target: target(values),
        files: paths.flatMap((path) =>
          itemsOf(typedValue(path, values)).map((item) => values.findUpload(item, placeholdersOf(path)[0]?.name)),
        ),
      });
    },
  },
} satisfies Record<string, ActionFormat>;

export type ActionName = keyof typeof ACTIONS;

/** Each action's own fields, parsed, with every placeholder filled in. URLs and paths of files are absolute. */
export type ActionFields = { [Name in ActionName]: ReturnType<ReturnType<(typeof ACTIONS)[Name]['read']>> };

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

export function isActionName(name: unknown): name is ActionName {
  return typeof name === 'string' && Object.hasOwn(ACTIONS, name);
}

export function formatOf(action: ActionName): ActionFormat {
  return ACTIONS[action];
}

export function hasTrait(action: string, trait: ActionTrait): boolean {
  return isActionName(action) && formatOf(action).traits.includes(trait);
}

/** Every key that a step with this action may have: its required ones, its optional ones, then those of any step. */
export function fieldsOf(action: string): ReadonlyMap<string, StepField> {
  return FIELDS.get(action) ?? new Map();
}

const FIELDS = new Map<string, ReadonlyMap<string, StepField>>(
  ACTION_NAMES.map((action) => {
    const { required, optional } = formatOf(action);
    return [action, new Map(Object.entries({ ...required, ...optional, ...COMMON_FIELDS }))];
  }),
);

function readTarget(step: StepReader) {
  const target = step.target();
  return (values: Values) => ({ target: target(values) });
}

function readOption(step: StepReader) {
  const [target, text] = [step.target(), step.template('value')];
  return (values: Values) => ({ target: target(values), value: fillName(text, textLookup(values)).value });
}

function readChecked(step: StepReader): Binder<boolean> {
  const template = step.template('value');
  const [placeholder] = placeholdersOf(template);
  if (!placeholder && parseBoolean(template.join('')) === undefined) {
    step.error('value', 'The value of a check step must be true or false.');
  }
  return (values) => {
    const checked = parseBoolean(String(typedValue(template, values)));
    if (checked === undefined) throw new UnfitValueError(placeholder?.name ?? 'value', 'must be true or false');
    return checked;
  };
}
