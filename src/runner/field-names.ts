// What the fields of a view are called, in `data.fields` and in a `set` step.

import { distance } from 'fastest-levenshtein';
import { isSecretLabel, MASK } from '../core/secrets.js';
import type { ShownField } from '../injected/bundles/protocol.js';
import { fold } from '../selectors/text-match.js';

export type NamedField = ShownField & { name: string };

const JOINT = ' > ';
const MOST_NEAREST = 5;

export const simplified = (text: string): string => fold(text).toLowerCase();

/** Its label, else the nearest section that none of its twins has and its label, else its label and a number. */
export function nameFields(fields: ShownField[]): NamedField[] {
  return fields.map((field) => {
    const { label, sections } = field;
    const twins = fields.filter((other) => other.label === label);
    const isSecret = field.isSecret || (field.kind !== 'toggle' && field.kind !== 'radio' && isSecretLabel(label));
    const own = sections.find((title) => twins.every((twin) => twin === field || !twin.sections.includes(title)));
    const apart = own === undefined ? `${label} #${twins.indexOf(field) + 1}` : own + JOINT + label;
    return {
      ...field,
      isSecret: field.isSecret || (isSecret && field.kind !== 'choice'),
      name: twins.length > 1 ? apart : label,
    };
  });
}

export function shownValueOf({ isSecret, value }: ShownField): string {
  return isSecret && value !== '' ? MASK : value;
}

export function recordOf(fields: ShownField[]): Record<string, string> {
  return Object.fromEntries(nameFields(fields).map((field) => [field.name, shownValueOf(field)]));
}

/** The fields that a name may mean. A control wins over plain text, and the same letter case over another. */
export function fieldsCalled(wanted: string, fields: NamedField[]): NamedField[] {
  const matching = (plain: (text: string) => string) => (field: NamedField) => {
    if ([field.name, field.label].some((name) => plain(name) === plain(wanted))) return true;
    const [label, ...titles] = wanted
      .split(/\s+>\s+/)
      .map(plain)
      .reverse();
    return label === plain(field.label) && titles.every((title) => field.sections.map(plain).includes(title));
  };
  const controls = fields.filter(({ kind }) => kind !== 'shown');
  const tiers = [controls, fields].flatMap((some) => [fold, simplified].map((plain) => some.filter(matching(plain))));
  return tiers.find((tier) => tier.length > 0) ?? [];
}

export function nearestNames(wanted: string, fields: NamedField[]): string[] {
  const typed = simplified(wanted.split(JOINT).at(-1) ?? wanted);
  const costOf = ({ label }: NamedField): number => {
    const shown = simplified(label);
    const share = distance(typed, shown) / Math.max(typed.length, shown.length);
    return shown.includes(typed) || typed.includes(shown) ? share / 4 : share;
  };
  return fields
    .filter(({ kind }) => kind !== 'shown')
    .sort((a, b) => costOf(a) - costOf(b))
    .slice(0, MOST_NEAREST)
    .map(({ name }) => name);
}
