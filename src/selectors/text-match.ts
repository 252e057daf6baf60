import type { LiteralText, TextMatcher } from './types.js';

const UNSEEN = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\p{Co}]/gu;
const NAME_GOES_ON = /^\.?[\p{L}\p{N}_-]/u;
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

function holds(text: string, wanted: string, asName: boolean): boolean {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const runsIn = beginsName(text.slice(Math.max(0, at - 3), at)) && continuesName(wanted);
    const runsOn = continuesName(text.slice(end, end + 3)) && beginsName(wanted);
    if (!asName || !(runsIn || runsOn)) return true;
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
  return !wanted.exact && text.toLowerCase() === value.toLowerCase() ? RANK.otherCase : undefined;
}

/** The rank of `shown` as a text that is or contains what is wanted. */
export function rankContained(shown: string, wanted: TextMatcher): number | undefined {
  const whole = rankWhole(shown, wanted);
  if (whole !== undefined) return whole;
  const text = collapse(foldCharacters(shown));
  if (!isLiteral(wanted)) return new RegExp(wanted.pattern, wanted.flags).test(text) ? RANK.contained : undefined;
  const value = fold(wanted.value);
  if (value === '' || wanted.exact) return undefined;
  if (holds(text, value, wanted.hasParameter)) return RANK.contained;
  return holds(text.toLowerCase(), value.toLowerCase(), wanted.hasParameter)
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
