import { existsSync } from 'node:fs';
import { isRecord } from '../../core/data-path.js';
import { InputError } from '../../core/errors.js';
import { parseYaml, readYamlFile } from '../../files/yaml-document.js';
import { type StateValues, valueAt } from '../../graphs/engine/state.js';
import { parseAssignments } from '../../settings/assignments.js';

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

/** Reads each `--input`: a JSON object, a file of one, or `name=value`, whose value is text and wins over the others. */
export function readInput(texts: readonly string[] = []): StateValues {
  const isAssignment = (text: string) => /^[^\s{@=][^=]*=/.test(text) && !existsSync(text);
  let input: StateValues = {};
  for (const text of texts.filter((one) => !isAssignment(one))) input = { ...input, ...readMap(text) };
  for (const [name, value] of Object.entries(parseAssignments(texts.filter(isAssignment), '--input'))) {
    input = withValueAt(input, name.split('.'), value);
  }
  return input;
}

function readMap(text: string): StateValues {
  const isInline = /^\s*[{[]/.test(text);
  const file = isInline ? '--input' : text.replace(/^@/, '');
  // What is neither may be a secret that lost its name, so it is not repeated.
  if (!isInline && !existsSync(file) && !/\.(json|ya?ml)$/i.test(file)) {
    throw new InputError(
      'invalid_input',
      '--input takes name=value, a JSON object, or a JSON or YAML file that exists.',
    );
  }
  const asTyped = !isInline && !/\.json$/i.test(file);
  const { data } = isInline ? parseYaml(text, { file }) : readYamlFile(file, { asTyped, maxBytes: MAX_INPUT_BYTES });
  if (isRecord(data)) return data;
  throw new InputError('invalid_input', `${file}: expected a map of names to values, such as {"name": "shop"}.`);
}

function withValueAt(holder: unknown, [key = '', ...rest]: string[], value: unknown): StateValues {
  const inner = rest.length === 0 ? value : withValueAt(valueAt(holder, [key]), rest, value);
  return { ...(isRecord(holder) ? holder : {}), [key]: inner };
}
