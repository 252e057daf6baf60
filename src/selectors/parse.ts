import { bindCss, bindXPath, wholeNumber } from './bind-code.js';
import { readParts, type WrittenPart, type WrittenText } from './grammar.js';
import { quoteText } from './quote.js';
import { SelectorSyntaxError } from './syntax-error.js';
import {
  fillName,
  fillTemplate,
  type Lookup,
  type Placeholder,
  parseTemplate,
  placeholdersOf,
  solePlaceholder,
  type Template,
  UnfitValueError,
} from './template.js';
import type { LiteralText, Selector, SelectorPart, TextMatcher } from './types.js';

export { quoteText } from './quote.js';

/** A selector of a workflow. Its structure is settled before any value goes in. */
export interface SelectorTemplate {
  placeholders: Placeholder[];
  bind(lookup: Lookup): Selector;
}

type Binder<T> = (lookup: Lookup) => T;

/** A selector whose values are already in it: braces are text. Throws a `SelectorSyntaxError`. */
export function parseSelector(source: string): Selector {
  const { parts } = new PartCompiler(source, false).compile().bind(() => undefined);
  return { source, parts };
}

export function parseSelectorTemplate(source: string): SelectorTemplate {
  return new PartCompiler(source, true).compile();
}

/** The inverse of parsing. */
export function formatSelector(parts: SelectorPart[]): string {
  return parts.map(formatPart).join(' >> ');
}

class PartCompiler {
  readonly #placeholders: Placeholder[] = [];

  constructor(
    private readonly source: string,
    private readonly hasPlaceholders: boolean,
  ) {}

  compile(): SelectorTemplate {
    const binders = readParts(this.source).map((part) => this.#part(part));
    const isVerbatim = !/[{<]/.test(this.source);
    return {
      placeholders: this.#placeholders,
      bind: (lookup) => {
        const parts = binders.map((bind) => bind(lookup));
        return { source: isVerbatim ? this.source : formatSelector(parts), parts };
      },
    };
  }

  #part(part: WrittenPart): Binder<SelectorPart> {
    switch (part.kind) {
      case 'text': {
        const text = this.#matcher(part.text);
        return (lookup) => ({ kind: 'text', text: text(lookup) });
      }
      case 'role': {
        const name = part.name === undefined ? undefined : this.#name(part.name);
        const text = part.text === undefined ? undefined : this.#matcher(part.text);
        const { kind, role } = part;
        return (lookup) => ({ kind, role, ...(name && { name: name(lookup) }), ...(text && { text: text(lookup) }) });
      }
      case 'row':
        return this.#row(part);
      case 'nth':
        return this.#nth(part.index);
      default: {
        const code = part.stretches.map(({ text, quote }) => ({ template: this.#template(text), quote }));
        if (part.kind === 'css') return (lookup) => ({ kind: 'css', css: bindCss(code, lookup) });
        return (lookup) => ({ kind: 'xpath', xpath: bindXPath(code, lookup) });
      }
    }
  }

  #row(row: Extract<WrittenPart, { kind: 'row' }>): Binder<SelectorPart> {
    const hasText = row.hasText === undefined ? undefined : this.#name(row.hasText);
    const contains = row.contains === undefined ? undefined : this.#name(row.contains);
    const cells = row.cells.map(({ column, text }) => ({ column: this.#name(column), text: this.#template(text) }));
    const bindCells = (lookup: Lookup) =>
      cells.map(({ column, text }) => ({ column: column(lookup).value, text: fillName(text, lookup) }));
    return (lookup) => ({
      kind: 'row',
      ...(hasText && { hasText: hasText(lookup) }),
      ...(contains && { contains: contains(lookup) }),
      ...(cells.length > 0 && { cells: bindCells(lookup) }),
    });
  }

  #nth(written: string): Binder<SelectorPart> {
    const template = this.#template(written);
    const placeholder = solePlaceholder(template);
    if (!placeholder && !/^\d{1,9}$/.test(written)) {
      throw new SelectorSyntaxError(this.source, 'needs a whole number after nth=', 'The first match is nth=0.');
    }
    return (lookup) => {
      const { value, hasParameter } = fillTemplate(template, lookup, wholeNumber);
      if (placeholder && !hasParameter) throw new UnfitValueError(placeholder.name, 'is needed after nth=');
      return { kind: 'nth', index: Number(value) };
    };
  }

  #matcher(text: WrittenText): Binder<TextMatcher> {
    if (typeof text === 'string') return this.#name(text);
    if ('exactly' in text) {
      const name = this.#name(text.exactly);
      return (lookup) => ({ ...name(lookup), exact: true });
    }
    const withoutEscapes = text.pattern.replace(/\\[pPu]\{[^}]*\}|\\./gs, ' ');
    if (this.hasPlaceholders && placeholdersOf(parseTemplate(withoutEscapes)).some(({ tentative }) => !tentative)) {
      const cause = 'has a placeholder in a regular expression, which takes none';
      throw new SelectorSyntaxError(this.source, cause, `Use text('…'), or write \\{ for a brace.`);
    }
    return () => text;
  }

  #name(text: string): Binder<LiteralText> {
    if (this.hasPlaceholders && text.trim() === '') throw new SelectorSyntaxError(this.source, 'has empty quotes');
    const template = this.#template(text);
    return (lookup) => fillName(template, lookup);
  }

  #template(text: string): Template {
    const template = this.hasPlaceholders ? parseTemplate(text) : [text];
    for (const placeholder of placeholdersOf(template)) this.#placeholders.push(placeholder);
    return template;
  }
}

function formatPart(part: SelectorPart): string {
  const call = (name: string, text?: TextMatcher) =>
    text ? `${name}${'exact' in text ? '-is' : ''}(${formatText(text)})` : '';
  switch (part.kind) {
    case 'text':
      return call('text', part.text);
    case 'role':
      return part.role + (part.name ? `[name=${formatText(part.name)}]` : '') + call(':text', part.text);
    case 'row': {
      const cells = (part.cells ?? []).map(({ column, text }) => `:cell(${quoteText(column)}, ${formatText(text)})`);
      return `row${call(':has-text', part.hasText)}${call(':contains', part.contains)}${cells.join('')}`;
    }
    case 'css':
      return part.css;
    case 'xpath':
      return `xpath=${part.xpath}`;
    case 'field':
      return 'field';
    case 'nth':
      return `nth=${part.index}`;
  }
}

function formatText(text: TextMatcher): string {
  return 'pattern' in text ? `/${text.pattern}/${text.flags}` : quoteText(text.value);
}
