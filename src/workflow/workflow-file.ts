import { type DataPath, isRecord } from '../core/data-path.js';
import { parseYaml, type YamlDocument } from '../files/yaml-document.js';

const NON_TEXT_KEYS = new Set<unknown>(['required', 'secret', 'wait_timeout_ms', 'duration_ms']);
const NAMING_KEYS = ['id', 'label', 'resource', 'operation', 'description', 'note', 'context'];
const TYPED_KEYS = ['value', 'values', 'expected_text', 'expected_value'];

/** A workflow's text as data, not yet checked. What YAML would turn into a number, a boolean or null stays as typed. */
export function parseWorkflowText(text: string, file?: string): YamlDocument {
  const document = parseYaml(text, { file, asTyped: isText });
  restoreText(document, document.data, []);
  return document;
}

function isText(path: DataPath): boolean {
  return path[0] !== 'metadata' && (!NON_TEXT_KEYS.has(path.at(-1)) || path.at(-2) === 'with');
}

/** `owner` is the workflow or a step. */
function restoreText(document: YamlDocument, owner: unknown, path: DataPath): void {
  if (!isRecord(owner)) return;
  for (const key of NAMING_KEYS) {
    if (typeof owner[key] === 'number' || typeof owner[key] === 'boolean') owner[key] = String(owner[key]);
  }
  const spell = (value: unknown, ...keys: DataPath) => value ?? (document.spellingOfNull([...path, ...keys]) || null);
  for (const key of TYPED_KEYS) {
    const value = owner[key];
    if (value === null) owner[key] = spell(value, key);
    else if (Array.isArray(value)) owner[key] = value.map((item, index) => spell(item, key, index));
  }
  const key = path.length === 0 ? 'steps' : 'then';
  const steps = owner[key];
  if (Array.isArray(steps))
    for (const [index, step] of steps.entries()) restoreText(document, step, [...path, key, index]);
}
