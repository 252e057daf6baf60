import { isDeepStrictEqual } from 'node:util';
import site from '../../schemas/site.schema.json' with { type: 'json' };
import workflow from '../../schemas/workflow.schema.json' with { type: 'json' };
import { ACTION_NAMES, type ActionName, formatOf } from '../../src/workflow/actions.js';
import { CONDITIONS } from '../../src/workflow/conditions.js';
import { PROFILE_KEYS } from '../../src/workflow/site-profile.js';
import { COMMON_FIELDS, type StepField, type StepFields } from '../../src/workflow/step-fields.js';

/** The published schemas by name, with the parts that follow from the tables in `src/workflow/` made anew. */
export function generateSchemas() {
  const definitions = { ...workflow.definitions, conditions: conditionsSchema(), step: stepSchema() };
  return { workflow: { ...workflow, definitions }, site: { ...site, properties: profileProperties() } };
}

function profileProperties() {
  const keys = Object.values(PROFILE_KEYS).map(({ key, description, schema }) => [key, { description, ...schema }]);
  return { schema: site.properties.schema, extends: site.properties.extends, ...Object.fromEntries(keys) };
}

function conditionsSchema() {
  return {
    type: ['array', 'null'],
    items: {
      description: 'A condition is "name" or "name: argument".',
      type: ['string', 'object'],
      minLength: 1,
      minProperties: 1,
      maxProperties: 1,
      additionalProperties: { $ref: '#/definitions/text' },
      examples: [...CONDITIONS].map(([name, { subjectParam }]) => (subjectParam ? `${name}: {${subjectParam}}` : name)),
    },
  };
}

function stepSchema() {
  const keys = new Set(ACTION_NAMES.flatMap((action) => Object.keys(ownFields(action))));
  const properties = [
    ...Object.entries(COMMON_FIELDS).map(([key, { description, schema }]) => [
      key,
      { description, ...(key === 'action' ? { enum: ACTION_NAMES } : schema) },
    ]),
    ...[...keys].map((key) => [key, { description: describe(key), ...sharedSchema(key) }]),
  ];
  return {
    description: 'A step has an id, an action and the keys of that action.',
    type: 'object',
    required: ['id', 'action'],
    properties: Object.fromEntries(properties),
    allOf: groupActions(ACTION_NAMES, (action) => JSON.stringify(rulesOf(action)))
      .filter(([rules]) => rules !== '{}')
      .map(([rules, actions]) => ({
        if: { required: ['action'], properties: { action: { enum: actions } } },
        // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
        then: JSON.parse(rules),
      })),
  };
}

/** What holds for one action only: the keys that it needs, and the types of keys that other actions use differently. */
function rulesOf(action: ActionName) {
  const { required, needsOneOf } = formatOf(action);
  const ownTypes = Object.entries(ownFields(action))
    .filter(([key]) => !sharedSchema(key))
    .map(([key, { description, schema }]) => [key, { description, ...schema }]);
  return {
    required: required && Object.keys(required),
    anyOf: needsOneOf?.map((key) => ({ required: [key] })),
    properties: ownTypes.length > 0 ? Object.fromEntries(ownTypes) : undefined,
  };
}

/** The type of a key, if every action that has the key agrees on it. */
function sharedSchema(key: string): StepField['schema'] | undefined {
  const [first, ...others] = ACTION_NAMES.flatMap((action) => ownFields(action)[key] ?? []);
  return others.every((other) => isDeepStrictEqual(other.schema, first?.schema)) ? first?.schema : undefined;
}

/** Such as "fill: the text. select, selectLabel: the option." A description that is a whole sentence stands alone. */
function describe(key: string): string {
  const owners = ACTION_NAMES.filter((action) => key in ownFields(action));
  return groupActions(owners, (action) => ownFields(action)[key]?.description ?? '')
    .map(([description, actions]) =>
      /^[A-Z]/.test(description) ? description : `${actions.join(', ')}: ${description}`,
    )
    .join(' ');
}

function ownFields(action: ActionName): StepFields {
  const { required, optional } = formatOf(action);
  return { ...required, ...optional };
}

function groupActions(actions: ActionName[], keyOf: (action: ActionName) => string): [string, ActionName[]][] {
  return [...new Set(actions.map(keyOf))].map((key) => [key, actions.filter((action) => keyOf(action) === key)]);
}
