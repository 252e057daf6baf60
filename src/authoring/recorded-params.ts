import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { isSecretName } from '../core/secrets.js';
import { parseAssignments } from '../settings/assignments.js';
import type { WorkflowParam } from '../workflow/definition.js';
import type { IntentStep } from './intent.js';
import { slugOf, unusedName } from './step-ids.js';
import { type NamedValue, substitute } from './step-texts.js';

/** Decides which of a person's values are parameters, and what each is called. */

export type GivenValues = Readonly<Record<string, string | string[]>>;

/** A value that stands for a parameter in the steps from `from` on. */
export interface KnownValue extends NamedValue {
  from: number;
  isGiven: boolean;
}

export interface RecordedParams {
  params: Record<string, WorkflowParam>;
  values: KnownValue[];
  /** By a step's id, the parameter that is the whole of what it enters. */
  entered: Map<string, string>;
  warnings: string[];
}

const NUMBER = /^(0|-?[1-9]\d{0,14})$/;
const REPEATS = /confirm|again|repeat|re-?(type|enter)|verify/i;
const ONE_TIME_CODE = /(one.time|verification|authentication) code|\b(t?otp|mfa code|2fa code)\b/i;
const hasLetters = (value: string): boolean => /\p{L}/u.test(value);

/** Reads the texts of `-p`. */
export function givenValues(assignments: readonly string[] = []): GivenValues {
  const given = parseAssignments(assignments, '--param');
  const unfit = Object.keys(given).find((name) => !/^[A-Za-z_][\w-]*$/.test(name));
  if (unfit === undefined) return given;
  throw new InputError('invalid_param', `${quoted(unfit)} cannot name a parameter. Use letters, digits, _ and -.`);
}

/** `Origin Port (TCP) *` gives `origin_port`. A placeholder's name is ASCII. */
export function nameFromLabel(label: string, fallback: string): string {
  const plain = label
    .normalize('NFKD')
    .replaceAll('ß', 'ss')
    .replace(/\p{M}|\(.*?\)|['’]/gu, '')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .replace(/^\s*(enter|type)\s+((the|an?|your)\s+)?(?=\S)/i, '');
  const name = slugOf(plain, 4).replaceAll('-', '_');
  return /^[a-z]/.test(name) ? name : [fallback, name].filter(Boolean).join('_');
}

type Address = Pick<IntentStep, 'selector' | 'context'>;
export const isSameControl = (a: Address, b: Address): boolean => a.selector === b.selector && a.context === b.context;

export function isSearch({ role, label = '' }: IntentStep): boolean {
  return role === 'searchbox' || /search|filter|find/i.test(label);
}

function isNamedAfter(name: string, { label = '' }: IntentStep): boolean {
  return `_${nameFromLabel(label, '')}_`.includes(`_${nameFromLabel(name, name)}_`);
}

export function paramsOf(steps: readonly IntentStep[], given: GivenValues): RecordedParams {
  const params = new Map<string, WorkflowParam>();
  const values: KnownValue[] = [];
  const entered = new Map<string, string>();
  const warnings: string[] = [];
  const declare = (wanted: string, param: WorkflowParam): string => {
    const name = unusedName(wanted, new Set(params.keys()), '_');
    params.set(name, param);
    return name;
  };

  // Of two equal values the first stands in addresses and rows, and that should be the object's name.
  for (const [name, value] of Object.entries(given).sort(([a], [b]) => Number(b === 'name') - Number(a === 'name'))) {
    const type = Array.isArray(value) ? { type: 'string[]' as const } : {};
    params.set(name, isSecretName(name) ? { secret: true } : { ...type, example: value });
    if (Array.isArray(value) || value === '') continue;
    const twin = values.find((other) => other.value === value);
    if (twin) {
      const pair = `${quoted(twin.name)} and ${quoted(name)}`;
      warnings.push(`${pair} have the same value, so only labels told their places apart. Check each in the file.`);
    }
    values.push({ name, value, from: 0, isGiven: true });
  }

  const givenFor = (step: IntentStep): string | undefined => {
    const text = JSON.stringify(step.values ?? [step.value]);
    const names = Object.keys(given).filter((name) => JSON.stringify([given[name]].flat()) === text);
    // With `-p interval=30`, a timeout that is 30 too is another value.
    const isOfOtherField = (name: string): boolean =>
      (names.length > 1 || !hasLetters(text)) &&
      steps.some((other) => other.value === step.value && isNamedAfter(name, other));
    return names.find((name) => isNamedAfter(name, step)) ?? names.find((name) => !isOfOtherField(name));
  };

  const secretFor = (step: IntentStep, index: number): string => {
    const { label = '' } = step;
    const earlier = steps.slice(0, index).filter(({ isSecret }) => isSecret);
    const same = REPEATS.test(label) ? earlier.at(-1) : earlier.find((other) => isSameControl(other, step));
    const unused = Object.keys(given).filter((name) => isSecretName(name) && ![...entered.values()].includes(name));
    return (
      entered.get(same?.id ?? '') ??
      unused.find((name) => isNamedAfter(name, step)) ??
      unused[0] ??
      declare(nameFromLabel(label, 'password'), { ...(label && { description: label }), secret: true })
    );
  };

  const typedFor = (step: IntentStep, index: number): string | undefined => {
    const { label = '', value = '', action } = step;
    const described = label ? { description: label } : {};
    if (action === 'upload' || action === 'fill-list') {
      const [only, second] = step.values ?? [];
      const isList = action === 'fill-list' || second !== undefined;
      const content = isList ? { type: 'string[]' as const, default: step.values } : { default: only };
      return declare(nameFromLabel(label, action === 'upload' ? 'file' : 'items'), { ...described, ...content });
    }
    const worded = values.filter((known) => known.isGiven && hasLetters(known.value));
    if (
      value === '' ||
      substitute(
        value,
        'typed',
        worded.filter((known) => known.value !== value),
      ) !== value
    )
      return undefined;
    const isRow = steps.some(({ row }) => row === value);
    const isOfSameField = (known: KnownValue) => isSameControl(steps[known.from] ?? {}, step);
    const same = values.find(
      (known) => !known.isGiven && known.value === value && (isRow || REPEATS.test(label) || isOfSameField(known)),
    );
    if (same) return same.name;
    // A search box, or one that asks to confirm, is not what the row's name is called.
    const isLookup = isRow && (isSearch(step) || REPEATS.test(label));
    const wanted = isLookup ? 'name' : nameFromLabel(label, 'text');
    const content =
      step.role === 'spinbutton' && NUMBER.test(value)
        ? { type: 'number' as const, default: +value }
        : { default: value };
    const name = declare(wanted, isLookup ? { example: value } : { ...described, ...content });
    values.push({ name, value, from: index, isGiven: false });
    return name;
  };

  for (const [index, step] of steps.entries()) {
    const { action, row, label } = step;
    const isNewRow = row !== undefined && !params.has('name') && !values.some(({ value }) => value === row);
    // The row of a form's own table, such as one of several headers, is not the object. The object has no default:
    // a run that names none must not change or delete the one of the recording.
    if (isNewRow && action === 'click')
      values.push({ name: declare('name', { example: row }), value: row, from: 0, isGiven: false });
    const isTyped = /^(fill|fill-list|upload)$/.test(action) || (action === 'click' && step.value !== undefined);
    if (!isTyped && action !== 'select') continue;
    const name =
      step.isSecret || (action === 'fill' && ONE_TIME_CODE.test(label ?? ''))
        ? secretFor(step, index)
        : (givenFor(step) ?? (isTyped ? typedFor(step, index) : undefined));
    if (name === undefined) continue;
    entered.set(step.id, name);
    if (label && Object.hasOwn(given, name) && isNamedAfter(name, step))
      params.set(name, { description: label, ...params.get(name) });
  }
  return { params: Object.fromEntries(params), values, entered, warnings };
}
