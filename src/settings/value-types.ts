import { isRecord } from '../core/data-path.js';

/**
 * What an option's value may be, for both its flag and its config key. These are plain functions because every command
 * loads them, and importing a schema library would slow each start.
 */
export interface ValueType<Value> {
  /** Completes "run.timeout must be …". */
  expected: string;
  accepts(value: unknown): value is Value;
  /** For a flag that takes a whole number: the smallest one. */
  min?: number;
  /** For a flag that takes one of a few words. */
  choices?: readonly string[];
  /** The flag may be repeated, and gives a list. */
  isList?: boolean;
}

/** The longest delay that a timer can hold. */
export const MAX_WHOLE_NUMBER = 2 ** 31 - 1;

export const TEXT: ValueType<string> = {
  expected: 'text',
  accepts: (value): value is string => typeof value === 'string' && value !== '',
};

export const TEXTS: ValueType<string[]> = {
  expected: 'a list of texts',
  accepts: (value): value is string[] => Array.isArray(value) && value.every(TEXT.accepts),
  isList: true,
};

export const SWITCH: ValueType<boolean> = {
  expected: 'true or false',
  accepts: (value) => typeof value === 'boolean',
};

export const PARAMS: ValueType<Record<string, unknown>> = {
  expected: "an object, such as { namespace: 'demo' }",
  accepts: isRecord,
};

export function milliseconds(min: number): ValueType<number> {
  return {
    expected: `a whole number of milliseconds, ${min} or more`,
    accepts: (value): value is number =>
      Number.isInteger(value) && Number(value) >= min && Number(value) <= MAX_WHOLE_NUMBER,
    min,
  };
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): ValueType<Choice> {
  return {
    expected: `one of ${choices.join(', ')}`,
    accepts: (value): value is Choice => choices.some((choice) => choice === value),
    choices,
  };
}
