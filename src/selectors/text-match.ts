import type { LiteralText, TextMatcher } from './types.js';

const UNSEEN = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\p{Co}]/gu;
const NAME_GOES_ON = /^\.?[\p{L}\p{N}_-]/u;
const WITHIN_WORD = /^(\p{N}\p{N}|\p{L}[\p{Ll}\p{Lo}]|\p{Lu}\p{Lu})$/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;
const NAME_BEGAN = /[\p{L}\p{N}_-]\.?$/u;

/** Characters as a reader sees them. Some consoles print the Cyrillic Es for a C. */
export function foldCharacters(text: string): string {
  if (!/[^\t-~]/.test(text)) return text;
  return text.normalize('NFC').replace(UNSEEN, '').replaceAll('\u0421', 'C').replaceAll('\u0441', 'c');
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Text without what decorates a label: a required field's star and a final colon. */
export function fold(text: string): string {
  const plain = collapse(foldCharacters(text));
  return plain.replace(/^\* ?(?=[^.*])|(?: ?[*:]){1,2}$/g, '') || plain;
}

export const isLiteral = (matcher: TextMatcher): matcher is LiteralText => 'value' in matcher;
export const literal = (value: string): LiteralText => ({ value, hasParameter: false });
export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
export const continuesName = (after: string): boolean => NAME_GOES_ON.test(after);
export const beginsName = (before: string): boolean => NAME_BEGAN.test(before);

/** How well a text matches; lower is better. Each rank is followed by the same match in another letter case. */
export const RANK = { whole: 0, otherCase: 1, inner: 2, contained: 4 } as const;

/** The same text, but never matched as a part of a longer name. Only its parameters keep their letter case. */
export function asWords(text: LiteralText): LiteralText {
  return text.hasParameter ? text : { ...text, hasParameter: true, parameters: [] };
}

function parametersOf({ value, hasParameter, parameters = [value] }: LiteralText): string[] {
  return hasParameter ? parameters.map(fold) : [];
}

/** A parameter names an object, and `physics` is not `Physics`. The author's own words may be in any case. */
function keepsCase(text: string, wanted: LiteralText): boolean {
  return parametersOf(wanted).every((parameter) => text.includes(parameter));
}

/** Whether these two characters are of one word. Texts of neighbouring elements may touch, as in `StatusConnected`. */
function isOneWord(pair: string): boolean {
  return WITHIN_WORD.test(pair) && !UNSPACED_SCRIPT.test(pair);
}

/** `searched` is `text` itself or its lower case, and `value` is in the same case. */
function holds(text: string, searched: string, value: string, wanted: LiteralText): boolean {
  // A separator that the author wrote beside a parameter, as in `{prefix}-`, ends the name there.
  const parameters = parametersOf(wanted).map((parameter) => parameter.toLowerCase());
  const lower = value.toLowerCase();
  const mustBegin =
    wanted.hasParameter &&
    continuesName(value) &&
    (hasWords(value[0] ?? '') || parameters.some((each) => lower.startsWith(each)));
  const mustEnd =
    wanted.hasParameter &&
    beginsName(value) &&
    (!/[-_.]$/.test(value) || parameters.some((each) => lower.endsWith(each)));
  for (let at = searched.indexOf(value); at >= 0; at = searched.indexOf(value, at + 1)) {
    const end = at + value.length;
    const runsIn = mustBegin && beginsName(searched.slice(Math.max(0, at - 3), at));
    const runsOn = mustEnd && continuesName(searched.slice(end, end + 3));
    if (!runsIn && !runsOn && !(at > 0 && isOneWord(text.slice(at - 1, at + 1)))) return true;
  }
  return false;
}

/** The rank of `shown` as the whole of what is wanted. */
export function rankWhole(shown: string, wanted: TextMatcher): number | undefined {
  const text = fold(shown);
  if (!isLiteral(wanted)) {
    return new RegExp(`^(?:${wanted.pattern})$`, wanted.flags).test(text) ? RANK.whole : undefined;
  }
  const value = fold(wanted.value);
  if (value === '') return undefined;
  if (text === value) return RANK.whole;
  const isOtherCase = !wanted.exact && text.toLowerCase() === value.toLowerCase() && keepsCase(text, wanted);
  return isOtherCase ? RANK.otherCase : undefined;
}

/** The rank of `shown` as a text that is or contains what is wanted. */
export function rankContained(shown: string, wanted: TextMatcher): number | undefined {
  const whole = rankWhole(shown, wanted);
  if (whole !== undefined) return whole;
  const text = collapse(foldCharacters(shown));
  if (!isLiteral(wanted)) return new RegExp(wanted.pattern, wanted.flags).test(text) ? RANK.contained : undefined;
  const value = fold(wanted.value);
  if (value === '' || wanted.exact) return undefined;
  if (holds(text, text, value, wanted)) return RANK.contained;
  return keepsCase(text, wanted) && holds(text, text.toLowerCase(), value.toLowerCase(), wanted)
    ? RANK.contained + RANK.otherCase
    : undefined;
}

/** The form in which whole subtrees are searched quickly, before anything is known of what is rendered. */
export function roughen(text: string): string {
  return foldCharacters(text).toLowerCase().replaceAll('ς', 'σ');
}

/** For each alternative of a pattern, its literal runs outside groups, classes and repeats. */
function literalRuns(pattern: string): string[] {
  const token =
    /(\\[pPuk][{<][^}>]*[}>]|\\u\w{4}|\\x\w\w|\\c\w|\\.|\[(?:\\.|[^\]\\])*\]|.)((?:[?*+]|\{[\d,]+\})\??)?/gs;
  const alternatives = [''];
  let depth = 0;
  for (const [, atom = '', repeat] of pattern.matchAll(token)) {
    if (atom === '(') depth++;
    if (atom === ')') depth--;
    if (atom === '|' && depth === 0) alternatives.push('');
    else alternatives[alternatives.length - 1] += depth === 0 && !repeat && /^[\p{L}\p{N}]$/u.test(atom) ? atom : ' ';
  }
  return alternatives;
}

/** A quick test on rough text, which passes whatever might match. */
export function sieveFor(wanted: TextMatcher): (rough: string) => boolean {
  const alternatives = (isLiteral(wanted) ? [fold(wanted.value)] : literalRuns(wanted.pattern)).map((text) =>
    roughen(text).split(' ').filter(Boolean),
  );
  return (rough) => alternatives.some((words) => words.every((word) => rough.includes(word)));
}

/** `link:text('{name}')` means the same element to a wait as to a click: `old billing` is not `billing`. */
export function namesControl(role: string, { hasParameter, parameters }: LiteralText): boolean {
  return hasParameter && !parameters && /^(link|button|tab|option|menuitem|treeitem)$/.test(role);
}
