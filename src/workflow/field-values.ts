// Values by label, as a `set` step and the option `set` give them.

import { isRecord } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { isSecretLabel } from '../core/secrets.js';
import { fillName } from '../selectors/template.js';
import type { Target } from '../selectors/types.js';
import { parseBoolean } from './params.js';
import type { StepReader } from './step-reader.js';
import { type Binder, itemsOf, textLookup, typedValue } from './values.js';

/** By label. A list is all that a multi-select is to hold. */
export type SetOption = Readonly<Record<string, string | number | boolean | readonly (string | number)[]>>;

export interface FieldValue {
  label: string;
  value: string | string[];
}

export function readFieldValues(step: StepReader, key: string): Binder<FieldValue[]> {
  const entries = Object.entries(step.step[key] ?? {});
  if (entries.length === 0) step.error(key, `"${key}" names no field.`, 'Write it as {Label: value}.');
  const fields = entries.map(([label, written]) => {
    if (label.trim() === '') step.error(key, 'A label is blank.');
    if (written === null) step.error(key, `${quoted(label)} has no value.`, 'To empty the field, write "".');
    return { label: step.template(key, label), items: step.templates(key, written), isList: Array.isArray(written) };
  });
  return (values) =>
    fields.map(({ label, items, isList }) => {
      const typed = items.map((item) => typedValue(item, values));
      const value = isList || typed.some(Array.isArray) ? typed.flatMap(itemsOf) : String(typed[0]);
      return { label: fillName(label, textLookup(values)).value, value };
    });
}

/** The option's values are plain text, with no placeholders. Throws an `InputError`, which quotes no value. */
export function fieldValuesOf(option: unknown): FieldValue[] {
  const refuse = (message: string) => new InputError('invalid_option', message);
  if (option === undefined) return [];
  if (!isRecord(option)) throw refuse('"set" must be a map of labels to values, such as { Port: 8443 }.');
  const isScalar = (item: unknown) => typeof item === 'string' || typeof item === 'boolean' || Number.isFinite(item);
  return Object.entries(option).map(([label, value]) => {
    if (label.trim() === '') throw refuse('A label to set is blank.');
    if (![value].flat().every(isScalar))
      throw refuse(`The value to set for ${quoted(label)} must be text, a number, true or false, or a list.`);
    return { label, value: Array.isArray(value) ? value.map(String) : String(value) };
  });
}

/** The values that are secret by their label alone, before any page has been seen. A switch's state is none. */
export function secretsAmong(fields: FieldValue[]): string[] {
  return fields
    .flatMap(({ label, value }) => (isSecretLabel(label) ? value : []))
    .filter((text) => text !== '' && parseBoolean(text.replace(/^(yes|no|on|off)$/i, 'true')) === undefined);
}

/** `handle` is what the page called the field when it was last read. */
export function fieldTarget(label: string, handle: string): Target {
  return { selector: { source: `field "${label}"`, parts: [{ kind: 'field', handle }] } };
}
