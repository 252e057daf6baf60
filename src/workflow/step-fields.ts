/** What a key of a step may be given. The workflow schema and the recorder's parameters follow from it. */
export interface StepField {
  /** Shown by editors, and suggested when the value is wrong. */
  description: string;
  /** JSON Schema. A `$ref` names a definition in `schemas/workflow.schema.json`. */
  schema: Readonly<Record<string, unknown>>;
  /**
   * How users' data can stand in it, so that the recorder can turn that data into parameters. Absent if none can.
   * `typed` is text that is typed into the page, the only place where an agent may put a secret.
   */
  holds?: 'selector' | 'context' | 'url' | 'text' | 'typed' | 'list' | 'map';
}

export type StepFields = Readonly<Record<string, StepField>>;

const ONE_DAY_MS = 86_400_000;
const PHRASE = { $ref: '#/definitions/phrase' };
const TEXT = { $ref: '#/definitions/text' };
const TEXTS = { $ref: '#/definitions/texts' };

function kind(schema: StepField['schema'], holds?: StepField['holds']): (description: string) => StepField {
  return (description) => ({ description, schema, holds });
}

/** The kinds of field. Each takes the field's description. */
export const field = {
  selector: kind(PHRASE, 'selector'),
  context: kind(PHRASE, 'context'),
  url: kind(PHRASE, 'url'),
  text: kind(TEXT, 'text'),
  /** Text or a list, since the public catalog writes single values as lists of one. */
  value: kind(TEXTS, 'text'),
  typed: kind(TEXTS, 'typed'),
  list: kind(TEXTS, 'list'),
  map: kind({ type: ['object', 'null'], additionalProperties: { if: { type: 'null' }, else: TEXTS } }, 'map'),
  flag: kind({ type: 'boolean' }),
  fileName: kind(TEXT),
  name: kind({ type: 'string', minLength: 1 }),
  identifier: kind({ type: 'string', pattern: '^[A-Za-z_][A-Za-z0-9_]*$' }),
  key: kind({ type: ['string', 'integer'], minLength: 1 }),
  prose: kind({ type: ['string', 'null'] }),
  milliseconds: kind({ type: 'integer', minimum: 0, maximum: ONE_DAY_MS }),
  steps: kind({ type: 'array', items: { $ref: '#/definitions/step' } }),
  oneOf: (choices: readonly (string | number)[], description: string) => kind({ enum: choices })(description),
};

/** The keys that any step may have. */
export const COMMON_FIELDS: StepFields = {
  id: field.name('The id names the step in results and messages.'),
  action: field.name('The action is what the step does, such as click or fill.'),
  description: field.prose('The description is shown while the step runs.'),
  note: field.prose('A note is for readers of the file.'),
  condition: field.name(
    'The step runs only if this holds: params.x is set, params.x is not set, params.x == v or params.x != v.',
  ),
  when: kind({
    type: 'object',
    properties: { visible: PHRASE, hidden: PHRASE },
    additionalProperties: false,
    minProperties: 1,
    maxProperties: 1,
  })('The step runs only if the settled page is so. Write either {visible: SELECTOR} or {hidden: SELECTOR}.'),
  context: field.context(
    'Where to look for the selector: "X section", "X table", "X table row", "row containing X", "footer" or "dialog".',
  ),
  wait_for: field.selector('A selector that must show after the action.'),
  wait_timeout_ms: field.milliseconds(
    'The milliseconds allowed for finding the target, and again for wait_for, such as 30000.',
  ),
  // biome-ignore lint/suspicious/noThenProperty: the format's name for sub-steps
  then: field.steps('Sub-steps are a list. They run after the step, and are skipped with it.'),
};
