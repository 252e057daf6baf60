import { type DataPath, isRecord } from '../core/data-path.js';
import { parseYaml, type YamlDocument } from '../files/yaml-document.js';
import { ACTION_NAMES, fieldsOf } from './actions.js';
import type { StepField } from './step-fields.js';

function stepKeys(isWanted: (field: StepField) => boolean): string[] {
  const fields = ACTION_NAMES.flatMap((action) => [...fieldsOf(action)]);
  return [...new Set(fields.filter(([, field]) => isWanted(field)).map(([key]) => key))];
}

const NON_TEXT_KEYS = new Set<unknown>([
  'required',
  'secret',
  ...stepKeys(({ schema }) => schema.type === 'integer' || schema.type === 'boolean'),
]);
/** The keys inside these are the user's own, whatever they are called. */
const MAP_KEYS = new Set<unknown>(stepKeys(({ holds }) => holds === 'map'));
const NAMING_KEYS = ['id', 'label', 'resource', 'operation', 'description', 'note', 'context'];
const DATA_KEYS = stepKeys(({ holds }) => holds === 'text' || holds === 'typed' || holds === 'list');

/** A workflow's text as data, not yet checked. What YAML would turn into a number, a boolean or null stays as typed. */
export function parseWorkflowText(text: string, file?: string): YamlDocument {
  const document = parseYaml(text, { file, asTyped: isText });
  restoreText(document, document.data, []);
  return document;
}

function isText(path: DataPath): boolean {
  return (
    path[0] !== 'metadata' && (!NON_TEXT_KEYS.has(path.at(-1)) || (path[0] !== 'params' && MAP_KEYS.has(path.at(-2))))
  );
}

/** Turns `id: 1` and `value: null` back into the text that was written. `owner` is the workflow or a step. */
function restoreText(document: YamlDocument, owner: unknown, path: DataPath): void {
  if (!isRecord(owner)) return;
  for (const key of NAMING_KEYS) {
    if (typeof owner[key] === 'number' || typeof owner[key] === 'boolean') owner[key] = String(owner[key]);
  }
  const spell = (value: unknown, ...keys: DataPath) => value ?? (document.spellingOfNull([...path, ...keys]) || null);
  for (const key of DATA_KEYS) {
    const value = owner[key];
    if (value === null) owner[key] = spell(value, key);
    else if (Array.isArray(value)) owner[key] = value.map((item, index) => spell(item, key, index));
  }
  const key = path.length === 0 ? 'steps' : 'then';
  const steps = owner[key];
  if (Array.isArray(steps))
    for (const [index, step] of steps.entries()) restoreText(document, step, [...path, key, index]);
}
