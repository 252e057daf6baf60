import { ToolError } from '../../../core/errors.js';
import { quoted } from '../../../core/problems.js';
import { fold, rankContained } from '../../../selectors/text-match.js';
import type { BoundStep } from '../../../workflow/bound-step.js';
import { literalsIn } from '../../skills/sightings.js';
import type { Operation } from './replay.js';
import type { Assertion } from './shapes.js';

/** Something that the recording proved of the page. */
export interface Check {
  /** The place of the top-level step after which it held. */
  owner: number;
  step: BoundStep<'assert'>;
  /** It is that step itself, and not its `wait_for` or a postcondition. */
  isStep: boolean;
  description?: string;
}

export interface Proof {
  assertion: Assertion;
  check: Check;
  /** The check did not name the assertion, but has its expected text. */
  isByText: boolean;
}

const DENIAL = /\b(no|not|never|gone|absent|hidden|removed|deleted|disappear\w*)\b|n['’]t\b/i;

/** A check of its own for each assertion. `firstWrite` is the place of the first step that wrote, or -1. */
export function prove(assertions: Assertion[], operations: Operation[], firstWrite: number): Proof[] {
  const free = new Set(operations.flatMap(checksOf));
  const proofs = new Map<Assertion, Proof>();
  const claim = (fits: (check: Check, assertion: Assertion) => boolean, isByText: boolean): void => {
    // From the end, since a later look at the page has seen more of the test.
    for (const assertion of assertions.filter((each) => !proofs.has(each)).toReversed()) {
      const fitting = [...free].filter((check) => fits(check, assertion));
      const check = fitting.findLast(({ isStep }) => isStep) ?? fitting.at(-1);
      if (check && free.delete(check)) proofs.set(assertion, { assertion, check, isByText });
    }
  };
  const typed = operations.flatMap(({ step }) => (step.action === 'fill' ? [step.value] : []));
  // What was typed is on the page before it is saved, and is so whether or not the save works.
  const isEarly = (check: Check) => check.owner < firstWrite && textsOf(check).some((text) => typed.includes(text));
  const mayProve = (check: Check, { description, expected }: Assertion) =>
    !isEarly(check) && check.step.hidden === DENIAL.test(withoutTexts(`${description} ${expected}`, check));

  claim((check, { description }) => check.isStep && isSame(check.description, description), false);
  claim(
    (check, assertion) => mayProve(check, assertion) && textsOf(check).some((text) => holds(text, assertion.expected)),
    true,
  );
  claim((check, assertion) => mayProve(check, assertion) && isWordedAround(check, assertion.expected), true);

  const missing = assertions.filter((assertion) => !proofs.has(assertion));
  if (missing.length === 0) return assertions.flatMap((assertion) => proofs.get(assertion) ?? []);
  const list = missing.map(({ description, expected }) => `\n- ${description} (expected ${quoted(expected)})`).join('');
  const advice = "Each needs an assert step that passed, with the assertion's description.";
  throw new ToolError(
    'assertion_unchecked',
    `nothing was generated, because the agent recorded no check for:${list}\n${advice}`,
  );
}

function checksOf({ step, owner, role, description }: Operation): Check[] {
  if (role === 'inner' || !('target' in step || 'waitFor' in step)) return [];
  const checks: Check[] = [];
  if ((step.action === 'assert' || step.action === 'wait') && step.target)
    checks.push({
      owner,
      step: { ...step, action: 'assert', target: step.target },
      isStep: role === 'step',
      description,
    });
  if (step.waitFor)
    checks.push({
      owner,
      step: { action: 'assert', target: { selector: step.waitFor }, hidden: false },
      isStep: false,
    });
  return checks;
}

function textsOf({ step: { target, expectedText, expectedValue } }: Check): string[] {
  const texts = literalsIn([target, expectedText]).map(({ value }) => value);
  return [...texts, expectedValue ?? ''].filter((text) => text.trim() !== '');
}

function isSame(given: string | undefined, wanted: string): boolean {
  const plain = (text: string) => fold(text).replace(/\.$/, '').toLowerCase();
  return given !== undefined && plain(given) === plain(wanted);
}

function holds(text: string, name: string): boolean {
  return rankContained(text, { value: name, hasParameter: true }) !== undefined;
}

/** The "not" of a page that says "Not found" denies nothing. */
function withoutTexts(sentence: string, check: Check): string {
  return textsOf(check).reduce((rest, text) => rest.replaceAll(text, ' '), sentence);
}

/** A sentence such as "shop is in the list", with no quoted text or number that the check leaves out. */
function isWordedAround(check: Check, expected: string): boolean {
  const { expectedText, expectedValue } = check.step;
  const sought = [expectedText?.value ?? expectedValue ?? textsOf(check)].flat();
  const rest = withoutTexts(expected, check);
  return (
    sought.some((text) => holds(expected, text)) &&
    !/\d|["“`]\s*[^\s"”`][^"”`]*["”`]|(?<!\w)'[^\s'][^']*'/.test(rest.replace(/(["'“`]) (["'”`])/g, ''))
  );
}
