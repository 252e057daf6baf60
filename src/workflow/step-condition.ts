import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { parseTemplate, type Template } from '../selectors/template.js';
import { unquoted } from './values.js';

/** A step's `condition`, which tests one parameter and decides whether the step runs. */
export interface StepCondition {
  param: string;
  /** `is not set` and `!=`. */
  negated: boolean;
  /** The other side of `==` or `!=`. */
  operand?: Template;
}

const CONDITION = /^params\.([A-Za-z_][\w-]*)(?:\s+is\s+(not\s+)?set|\s*([=!])=(?!=)\s*(\S.*))$/s;
/** Unquoted, these mean a compound condition, which would otherwise be compared as text and never hold. */
const MORE_THAN_A_VALUE = /&&|\|\||[=!]=|(?<!\{)params\.|^['"‘“]/;

export function parseStepCondition(text: string): StepCondition {
  const [, param, not, sign, written] = CONDITION.exec(text.trim()) ?? [];
  const inQuotes = written === undefined ? undefined : unquoted(written);
  if (param === undefined || (written !== undefined && inQuotes === undefined && MORE_THAN_A_VALUE.test(written))) {
    const forms = '"params.x is set", "params.x is not set", "params.x == v" or "params.x != v"';
    throw new InputError(
      'invalid_condition',
      `The condition ${quoted(text)} is not understood. Write one of ${forms}.`,
    );
  }
  if (written === undefined) return { param, negated: not !== undefined };
  return { param, negated: sign === '!', operand: parseTemplate(inQuotes ?? written) };
}
