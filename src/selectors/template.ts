import { InputError } from '../core/errors.js';
import type { LiteralText } from './types.js';

export interface Placeholder {
  name: string;
  /** As written. */
  source: string;
  /** `<name>` and `{two-words}` are placeholders only where there is such a parameter, and text elsewhere. */
  tentative: boolean;
}

/** Text, cut at its placeholders. */
export type Template = (string | Placeholder)[];

/** Gives a placeholder's value, or undefined to leave it as it was written. */
export type Lookup = (placeholder: Placeholder) => string | undefined;

/** A value that cannot stand where its placeholder does. */
export class UnfitValueError extends InputError {
  /** The message from after the parameter's name. */
  readonly sentenceEnd: string;

  constructor(
    readonly parameter: string,
    reason: string,
  ) {
    const sentenceEnd = reason.endsWith('?') ? reason : `${reason}.`;
    super('invalid_param', `The value of "${parameter}" ${sentenceEnd}`);
    this.sentenceEnd = sentenceEnd;
  }
}

const NAME = '[A-Za-z_][\\w-]*';
const PLACEHOLDER = new RegExp(`\\{(\\{(?:params\\.)?${NAME}\\})\\}|\\{(params\\.)?(${NAME})\\}|<(${NAME})>`, 'g');

export function parseTemplate(text: string): Template {
  if (!text.includes('{') && !text.includes('<')) return [text];
  const template: Template = [];
  let end = 0;
  for (const match of text.matchAll(PLACEHOLDER)) {
    const [source, escaped, prefix, braced, angled = ''] = match;
    const tentative = braced === undefined || (prefix === undefined && braced.includes('-'));
    template.push(text.slice(end, match.index), escaped ?? { name: braced ?? angled, source, tentative });
    end = match.index + source.length;
  }
  return [...template, text.slice(end)].filter((segment) => segment !== '');
}

/** Any text as a template in which a `{name}` stays text. */
export function escapePlaceholders(text: string): string {
  return text.replace(/\{(?:params\.)?[A-Za-z_][\w-]*\}/g, '{$&}');
}

export function placeholdersOf(template: Template): Placeholder[] {
  return template.filter((segment) => typeof segment !== 'string');
}

/** The placeholder that is the whole of a template, if one is. */
export function solePlaceholder([first, ...rest]: Template): Placeholder | undefined {
  return rest.length === 0 && typeof first === 'object' ? first : undefined;
}

/** Substitutes once: what a value holds is never read again. `encode` also sees the text before the value. */
export function fillTemplate(
  template: Template,
  lookup: Lookup,
  encode?: (value: string, placeholder: Placeholder, before: string) => string,
): LiteralText {
  const text = { value: '', hasParameter: false };
  for (const segment of template) {
    if (typeof segment === 'string') {
      text.value += segment;
      continue;
    }
    const value = lookup(segment);
    text.hasParameter ||= value !== undefined;
    text.value += value === undefined ? segment.source : (encode?.(value, segment, text.value) ?? value);
  }
  return text;
}

/** For text that names an element. Blank text is in every element, so it would prove nothing. */
export function fillName(template: Template, lookup: Lookup): LiteralText {
  const text = fillTemplate(template, lookup);
  const [first] = placeholdersOf(template);
  if (first && text.value.trim() === '') throw new UnfitValueError(first.name, 'is blank, so it names nothing');
  if (!text.hasParameter || solePlaceholder(template)) return text;
  return { ...text, parameters: placeholdersOf(template).flatMap((placeholder) => lookup(placeholder) ?? []) };
}
