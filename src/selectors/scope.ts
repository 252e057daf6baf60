import {
  fillName,
  fillTemplate,
  type Lookup,
  type Placeholder,
  parseTemplate,
  placeholdersOf,
  type Template,
} from './template.js';
import type { Scope } from './types.js';

/** A step's `context`. Its kind is settled before any value goes in. */
export interface ScopeTemplate {
  placeholders: Placeholder[];
  bind(lookup: Lookup): Scope;
}

/** A phrase whose values are already in it: braces are text. */
export function parseScope(phrase: string): Scope {
  return compile(phrase.trim(), (text) => [text]).bind(() => undefined);
}

export function parseScopeTemplate(phrase: string): ScopeTemplate {
  return compile(phrase.trim(), parseTemplate);
}

function compile(phrase: string, toTemplate: (text: string) => Template): ScopeTemplate {
  const whole = toTemplate(phrase);
  const rowText = /^row\s+containing\s+(.+)$/is.exec(phrase)?.[1];
  const [, head = phrase, ending = ''] = /^(.*\S)\s+(table\s+row|table|section|selector)$/is.exec(phrase) ?? [];
  const subject = toTemplate((rowText ?? head).replace(/^(['"])(.+)\1$/s, '$2'));
  const bind = (lookup: Lookup): Scope => {
    const source = fillTemplate(whole, lookup).value;
    if (/^footer$/i.test(phrase)) return { source, kind: 'footer' };
    if (/^(confirmation\s+)?dialog$/i.test(phrase)) return { source, kind: 'dialog' };
    const text = fillName(subject, lookup);
    if (rowText !== undefined) return { source, kind: 'row', text };
    const named = { source, label: text.value, ...(text.hasParameter && { text }) };
    if (!/^table/i.test(ending)) return { ...named, kind: 'region' };
    return { ...named, kind: 'table', row: /row$/i.test(ending) ? 'last' : 'first' };
  };
  return { placeholders: placeholdersOf(whole), bind };
}
