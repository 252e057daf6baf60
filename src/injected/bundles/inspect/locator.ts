import { fold, isLiteral, namesControl } from '../../../selectors/text-match.js';
import type { LiteralText, PatternText, Scope, SelectorPart, TextMatcher } from '../../../selectors/types.js';
import type { Query } from '../../protocol.js';

/** A Playwright locator as plain data, and a selector's translation into one. Both Node and the page import this. */

export type TextRule =
  /**
   * `exact` is Playwright's own. `label` allows another letter case, a star and a colon. `word` may stand within a
   * sentence but not within a longer name, and `part` may begin anywhere but in the middle of a word.
   * `keepsCase` is for a parameter's value, which names an object.
   */
  { text: string; match: 'exact' | 'label' | 'word' | 'part'; keepsCase?: true } | PatternText;

/** One call in a locator's chain. */
export type Link =
  | { by: 'role'; role: string; name?: TextRule }
  | { by: 'text' | 'placeholder'; text: TextRule }
  | { by: 'css' | 'xpath'; source: string }
  | { by: 'has'; inner: Locator }
  | { by: 'either'; options: Locator[] }
  | { by: 'nth'; index: number }
  | { by: 'visible' | 'frame' };

export type Locator = Link[];

export const VISIBLE: Link = { by: 'visible' };
export const FIRST: Link = { by: 'nth', index: 0 };
export const LAST: Link = { by: 'nth', index: -1 };
export const exactly = (text: string): TextRule => ({ text, match: 'exact' });
export const hasText = (text: TextRule): Link => ({ by: 'has', inner: [{ by: 'text', text }] });

/** Refuses the middle of a word. Texts of neighbouring elements may touch, so `StatusConnected` is two words. */
export const WORD_START = '(?!(?<=[A-Za-z])[a-z]|(?<=[A-Z])[A-Z]|(?<=[0-9])[0-9])';

function patternOf(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
}

/** The flag `i` would blind `WORD_START` too, so each letter is given in both cases. */
function inAnyCase(text: string): string {
  const both = (sign: string): string => `[${sign.toLowerCase()}${sign.toUpperCase()}]`;
  return text.replace(/(\p{L})|\P{L}+/gu, (piece, letter) => (letter ? both(letter) : patternOf(piece)));
}

export function regExpOf(rule: TextRule): RegExp {
  if ('pattern' in rule) return new RegExp(rule.pattern, rule.flags.replace(/[gy]/g, ''));
  const text = patternOf(rule.text);
  if (rule.match === 'part') return new RegExp(WORD_START + (rule.keepsCase ? text : inAnyCase(rule.text)));
  const sources = {
    exact: `^\\s*${text}\\s*$`,
    label: `^[\\s*]*${text}[\\s*:]*$`,
    word: `(?<![\\w-]\\.?)${text}(?!\\.?[\\w-])`,
  };
  return new RegExp(sources[rule.match], rule.match === 'exact' || rule.keepsCase ? '' : 'i');
}

export interface Translation {
  /** How closely texts must match: letter for letter, as a whole, or anywhere within the element's text. */
  texts: 'exact' | 'whole' | 'contained';
  /** Finds a row's cell under this header. Without it, a text may stand in any cell. */
  cellUnder?(header: string): Locator | undefined;
  nameColumn?: string;
}

/** The ARIA roles that a selector's role stands for, where they are several. */
const ROLES: Record<string, string[]> = {
  textbox: ['textbox', 'spinbutton', 'searchbox', 'combobox'],
  spinbutton: ['spinbutton', 'textbox'],
  listbox: ['listbox', 'combobox'],
  checkbox: ['checkbox', 'switch'],
  switch: ['switch', 'checkbox'],
  option: ['option', 'menuitem', 'menuitemradio', 'menuitemcheckbox'],
  button: ['button', 'tab'],
  dialog: ['dialog', 'alertdialog'],
  cell: ['cell', 'gridcell', 'rowheader'],
};

export function ruleOf(wanted: TextMatcher, texts: Translation['texts']): TextRule {
  if (!isLiteral(wanted)) return wanted;
  if (wanted.exact || texts === 'exact') return exactly(wanted.value);
  const { value, hasParameter, parameters } = wanted;
  // A separator that the author wrote after a parameter, as in `{prefix}-`, ends the name.
  const isPrefix = /[-_.]$/.test(value) && parameters?.every((parameter) => !value.endsWith(parameter));
  const contained = hasParameter && !isPrefix ? 'word' : 'part';
  return { text: fold(value), match: texts === 'whole' ? 'label' : contained, ...caseOf(wanted) };
}

/** The author's own words may be in any case, and one pattern cannot be strict about only some of its letters. */
function caseOf({ value, hasParameter, parameters = [value] }: LiteralText): { keepsCase?: true } {
  const ownWords = parameters.reduce((rest, parameter) => rest.replace(parameter, ''), value);
  return hasParameter && !/\p{L}/u.test(ownWords) ? { keepsCase: true } : {};
}

export const either = (options: Locator[]): Locator =>
  options.length === 1 ? options.flat() : [{ by: 'either', options }];

function translateRow(part: Extract<SelectorPart, { kind: 'row' }>, how: Translation): Locator {
  const inCell = (header: string | undefined, wanted: LiteralText): Link => {
    const cell = (header !== undefined && how.cellUnder?.(header)) || [];
    const text: TextRule = { text: wanted.value, match: how.texts === 'exact' ? 'exact' : 'label', ...caseOf(wanted) };
    return { by: 'has', inner: [...cell, { by: 'text', text }] };
  };
  return [
    { by: 'role', role: 'row' },
    ...(part.hasText ? [inCell(how.nameColumn, part.hasText)] : []),
    ...(part.contains ? [hasText(ruleOf(part.contains, 'contained'))] : []),
    ...(part.cells ?? []).map(({ column, text }) => inCell(column, text)),
  ];
}

function translateRole({ role, name, text }: Extract<SelectorPart, { kind: 'role' }>, how: Translation): Locator {
  const isExact = how.texts === 'exact';
  // A field that is named Namespace is not one named Name, so a name is never a mere part.
  const named = name && ruleOf(name, isExact ? 'exact' : 'whole');
  const isWhole = how.texts === 'contained' && text && isLiteral(text) && namesControl(role, text);
  const worded = text && ruleOf(text, isWhole ? 'whole' : how.texts);
  const roles = isExact || (role === 'textbox' && !name) ? [role] : (ROLES[role] ?? [role]);
  const options = roles.map(
    (each): Locator => [
      { by: 'role', role: each, name: named ?? worded },
      ...(named && worded ? [hasText(worded)] : []),
    ],
  );
  if (isExact || !named || !/box$|^spinbutton$/.test(role)) return either(options);
  // Playwright gives a field no name from a label that is not tied to it, so the field after the label is taken.
  const field = 'self::input or self::select or self::textarea or @role="listbox" or @role="combobox"';
  const afterLabel: Locator = [
    { by: 'css', source: 'label' },
    hasText(named),
    { by: 'xpath', source: `(.//*[${field}] | following::*[${field}])[1]` },
  ];
  return either([...options, [{ by: 'placeholder', text: named }], afterLabel]);
}

export function translateParts(parts: SelectorPart[], how: Translation): Locator {
  return parts.flatMap((part): Locator => {
    switch (part.kind) {
      case 'text':
        return [{ by: 'text', text: ruleOf(part.text, how.texts) }];
      case 'role':
        return translateRole(part, how);
      case 'row':
        return translateRow(part, how);
      case 'css':
        return [
          { by: 'css', source: part.css },
          ...(/^i?frame\b\S*$/.test(part.css) && part !== parts.at(-1) ? [{ by: 'frame' } as const] : []),
        ];
      case 'xpath':
        return [{ by: 'xpath', source: part.xpath }];
      case 'field':
        return [{ by: 'css', source: 'input, select, textarea' }];
      default:
        return [VISIBLE, { by: 'nth', index: part.index }];
    }
  });
}

function translateScope(scope: Scope, target: Locator, how: Translation): Locator {
  if (scope.kind === 'row') return translateRow({ kind: 'row', hasText: scope.text }, how);
  if (scope.kind === 'dialog') return translateRole({ kind: 'role', role: 'dialog' }, how);
  if (scope.kind === 'footer') return [{ by: 'css', source: 'footer, [role="contentinfo"], [class*="footer" i]' }];
  // The smallest element that holds both the title and the target.
  const title: Link = {
    by: 'text',
    text: { text: scope.label, match: 'label', ...(scope.text && caseOf(scope.text)) },
  };
  return [title, { by: 'xpath', source: 'ancestor::*' }, { by: 'has', inner: target }, LAST];
}

/** Word for word, with no page to try it on. */
export function translate({ selector, scope }: Query, how: Translation): Locator {
  const target = translateParts(selector.parts, how);
  return [...(scope ? translateScope(scope, target, how) : []), ...target];
}
