import { startsLikeRole } from './grammar.js';
import { escapeCssName, escapeCssString, hexEscape, quoteXPath } from './quote.js';
import { fillTemplate, type Lookup, type Placeholder, type Template, UnfitValueError } from './template.js';

/** A stretch of CSS or XPath, cut at its placeholders. */
export interface CodeTemplate {
  template: Template;
  quote?: string;
}

export function bindCss(stretches: CodeTemplate[], lookup: Lookup): string {
  const css = stretches
    .map(({ template, quote = '' }) => {
      const { value } = fillTemplate(template, lookup, quote ? inCssString : inCssName);
      return quote + value + quote;
    })
    .join('')
    .trimEnd();
  const isNameFromValue = stretches[0]?.template.some((segment) => typeof segment !== 'string');
  return isNameFromValue && startsLikeRole(css) ? hexEscape(css.charAt(0)) + css.slice(1) : css;
}

function inCssString(value: string, { name }: Placeholder, before: string): string {
  if (/(?<!\\)(\\\\)*\\$/.test(before)) throw new UnfitValueError(name, 'follows a backslash in CSS');
  return escapeCssString(value);
}

function inCssName(value: string, placeholder: Placeholder, before: string): string {
  if (/:nth-[\w-]+\([^()]*$/.test(before)) return wholeNumber(value, placeholder);
  if (value === '') throw new UnfitValueError(placeholder.name, 'is empty, and stands for a name in CSS');
  inCssString(value, placeholder, before);
  // Within a name, a digit or a dash needs no escape.
  return /[a-z_][\w-]*$/i.test(before) ? escapeCssName(`_${value}`).slice(1) : escapeCssName(value);
}

export function bindXPath(stretches: CodeTemplate[], lookup: Lookup): string {
  return stretches
    .map(({ template, quote }) => {
      if (!quote) return fillTemplate(template, lookup, inXPathExpression).value;
      const { value } = fillTemplate(template, lookup);
      return value.includes(quote) ? quoteXPath(value) : quote + value + quote;
    })
    .join('');
}

/** In XPath a value may be text only as an operand. Elsewhere, as in `li[{n}]`, a string would match every element. */
function inXPathExpression(value: string, placeholder: Placeholder, before: string): string {
  return /[=,(]\s*$/.test(before) ? quoteXPath(value) : wholeNumber(value, placeholder);
}

export function wholeNumber(value: string, { name }: Placeholder): string {
  if (/^\d{1,9}$/.test(value)) return value;
  throw new UnfitValueError(name, 'must be a whole number, since it stands for a position in a selector');
}
