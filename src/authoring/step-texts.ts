import { isRecord } from '../core/data-path.js';
import { formatSelector, parseSelector } from '../selectors/parse.js';
import { beginsName, continuesName } from '../selectors/text-match.js';
import type { SelectorPart, TextMatcher } from '../selectors/types.js';
import { fieldsOf } from '../workflow/actions.js';
import type { WorkflowStep } from '../workflow/definition.js';
import type { StepField } from '../workflow/step-fields.js';

/** `typed` is the value of a `fill`; `url` is what follows an address's origin. */
export type TextPlace = 'typed' | 'url' | 'other';

/** Puts placeholders into a text, which may have some already. */
export type Rewrite = (text: string, place: TextPlace) => string;

/** The name of one of these is a form's own label, and never the user's data. */
const FIELD_ROLES = new Set(['textbox', 'spinbutton', 'searchbox', 'listbox', 'combobox']);
const QUOTED_DATA = /(?<!\[\s*(?:name|type|role|class)\s*\S?=\s*)(?<=[=,(]\s*)(['"])([^'"\\]*)\1/g;
const CONTEXT = /^(row\s+containing\s+)?(.*?)(\s+(?:table\s+row|table|section|selector))?$/is;

/** A copy of a valid step with each text that can hold data rewritten. The syntax around those is left alone. */
export function rewriteStep(step: WorkflowStep, rewrite: Rewrite): WorkflowStep {
  const plain = (text: string) => rewrite(text, 'other');
  const rewriters: Record<NonNullable<StepField['holds']>, (text: string) => string> = {
    url: (url) =>
      url.trim().replace(/^(https?:\/\/[^/?#]*)?(.*)$/is, (_url, origin = '', rest) => origin + rewrite(rest, 'url')),
    selector: (source) => inSelector(source, plain),
    context: (phrase) => inContext(phrase, plain),
    typed: (text) => rewrite(text, 'typed'),
    text: plain,
    list: plain,
    map: plain,
  };
  const entries = Object.entries(step).map(([key, value]) => {
    if (key === 'then') return [key, (value as WorkflowStep[]).map((inner) => rewriteStep(inner, rewrite))];
    const holds = fieldsOf(step.action).get(key)?.holds;
    return [key, holds ? inData(value, rewriters[holds]) : value];
  });
  return Object.fromEntries(entries);
}

/** A number or a boolean keeps its type unless it is rewritten. */
export function inData(data: unknown, rewrite: (text: string) => string): unknown {
  if (Array.isArray(data)) return data.map((item) => inData(item, rewrite));
  if (isRecord(data))
    return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, inData(item, rewrite)]));
  const text = data === null || data === undefined ? undefined : rewrite(String(data));
  return text === undefined || text === String(data) ? data : text;
}

function inContext(phrase: string, rewrite: (text: string) => string): string {
  if (/^(footer|(confirmation\s+)?dialog)$/i.test(phrase.trim())) return phrase;
  return phrase.replace(CONTEXT, (_phrase, head = '', subject, tail = '') => head + rewrite(subject) + tail);
}

function inSelector(source: string, rewrite: (text: string) => string): string {
  // `nth={name}` parses only with its value.
  if (/nth\s*=\s*[{<]/.test(source)) return source;
  const { parts } = parseSelector(source);
  const rewritten = formatSelector(parts.map((part) => inPart(part, rewrite)));
  return rewritten === formatSelector(parts) ? source : rewritten;
}

function inPart(part: SelectorPart, rewrite: (text: string) => string): SelectorPart {
  const text = <Text extends TextMatcher | undefined>(matcher: Text): Text =>
    matcher && 'value' in matcher ? { ...matcher, value: rewrite(matcher.value) } : matcher;
  const code = (source: string) => source.replace(QUOTED_DATA, (_all, quote, data) => quote + rewrite(data) + quote);
  switch (part.kind) {
    case 'text':
      return { ...part, text: text(part.text) };
    case 'role':
      return { ...part, text: text(part.text), name: FIELD_ROLES.has(part.role) ? part.name : text(part.name) };
    case 'row': {
      const cells = part.cells?.map((cell) => ({ ...cell, text: text(cell.text) }));
      return { ...part, hasText: text(part.hasText), contains: text(part.contains), cells };
    }
    case 'css':
      return { ...part, css: code(part.css) };
    case 'xpath':
      return { ...part, xpath: code(part.xpath) };
    case 'field':
    case 'nth':
      return part;
  }
}

export interface NamedValue {
  name: string;
  value: string;
  /** Replaced within a longer name too. */
  isAnywhere?: boolean;
}

/** Such a value may be an ordinary word of any sentence. */
export const isTooShort = (value: string): boolean => /^[A-Za-z]{1,2}$/.test(value);

const PLACEHOLDER = String.raw`\{\{?[A-Za-z_][\w.-]*\}\}?`;
const NAME_CHARACTER = String.raw`[\p{L}\p{N}_-]`;

/** Puts `{name}` where a value stands by itself: `app` is not in `app-2`. The longer of two values wins. */
export function substitute(
  text: string,
  place: TextPlace,
  values: NamedValue[],
  onUse: (name: string) => void = () => {},
): string {
  const forms = values
    .flatMap((named) => formsOf(named.value, place).map((value) => ({ ...named, value })))
    .filter(({ value }) => value !== '')
    .sort((a, b) => b.value.length - a.value.length);
  if (forms.length === 0) return text;
  const pattern = new RegExp([PLACEHOLDER, ...forms.map(patternOf)].join('|'), 'gu');
  return text.replace(pattern, (found) => {
    const name = forms.find(({ value }) => value === found)?.name;
    if (name === undefined) return found;
    onUse(name);
    return `{${name}}`;
  });
}

function formsOf(value: string, place: TextPlace): string[] {
  if (place !== 'url') return [value];
  // A parameter is encoded in a URL, so it cannot stand for text that has a bare slash.
  const encoded = encodeURIComponent(Buffer.from(value).toString());
  return /[/?#&=%]/.test(value) ? [encoded] : [encoded, value];
}

function patternOf({ value, isAnywhere }: NamedValue): string {
  const before = !isAnywhere && continuesName(value) ? String.raw`(?<!${NAME_CHARACTER}\.?)` : '';
  const after = !isAnywhere && beginsName(value) ? String.raw`(?!\.?${NAME_CHARACTER})` : '';
  return before + value.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&') + after;
}
