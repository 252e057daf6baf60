// Works out what an element is from the Recorder's selectors for it, and writes the best of them as one of ours.

import { isSecretLabel } from '../../core/secrets.js';
import { parseSelector } from '../../selectors/parse.js';
import { quoteText } from '../../selectors/quote.js';
import { ROLES } from '../../selectors/roles.js';
import { SelectorSyntaxError } from '../../selectors/syntax-error.js';
import { collapse } from '../../selectors/text-match.js';

interface AriaPart {
  name: string;
  /** The Recorder gives it only where the name alone is not enough. */
  role?: string;
}

export interface RecordedElement {
  /** The last part is the element, and those before it are ancestors. */
  aria: AriaPart[];
  /** Of a field this is the value, and of a long text only the start. */
  text?: string;
  /** CSS and XPath as our selectors, the most stable first. */
  code: string[];
  name: string;
  /** As given, or else as the tag implies. */
  role?: string;
  tag?: string;
}

export interface ChosenSelector {
  selector: string;
  context?: string;
  byPosition?: boolean;
}

const PREFIX = /^(aria|text|xpath|pierce)\//;
const ARIA_ATTRIBUTE = /\[\s*(name|role)\s*=\s*(["'])((?:\\.|(?!\2).)*)\2\s*\]/gs;
const TEST_ATTRIBUTE = /\[[\w-]*(test|qa|cy)\b[\w-]*=|\[data-testid=/i;
const POSITION = /:nth-|\[\d+\]/;
/** The Recorder keeps a text up to this length whole, and cuts a longer one at a space. */
const WHOLE_TEXT_LENGTH = 12;
/** What a click lands on inside a control. */
const DECORATION = /^(generic|none|image|img|paragraph|StaticText|SvgRoot|graphics-\w+|strong|emphasis)$/;
const TAG_ROLES = new Map(
  Object.entries({ a: 'link', button: 'button', select: 'combobox', textarea: 'textbox', option: 'option' }),
);
const TYPE_ROLES = new Map(
  Object.entries({ checkbox: 'checkbox', radio: 'radio', number: 'spinbutton', submit: 'button', button: 'button' }),
);

export function elementOf(selectors: string[][]): RecordedElement {
  const chains = (kind: string) =>
    selectors
      .filter((chain) => chain.length > 0 && chain.every((part) => (PREFIX.exec(part)?.[1] ?? 'css') === kind))
      .map((chain) => chain.map((part) => part.replace(PREFIX, '')));
  const parts = chains('aria')[0]?.map(ariaPartOf) ?? [];
  const aria = parts.slice(0, parts.findLastIndex(({ name, role = '' }) => name || !DECORATION.test(role)) + 1);
  const [css, xpath] = [[...chains('css'), ...chains('pierce')], chains('xpath')];
  const code = [
    // A bare tag such as `button` or `form` would be read as a role.
    ...css.map((chain) => chain.map((part) => part.replace(/^[a-z]+(?=$|\[name\b)/, asTag)).join(' >> ')),
    ...xpath.map((chain) => chain.map((part) => `xpath=${part}`).join(' >> ')),
  ].filter(isValid);
  const rankOf = (source: string) => 2 * Number(POSITION.test(source)) + Number(!TEST_ATTRIBUTE.test(source));

  // Where the click landed inside the control, the CSS and the XPath describe that inner element.
  const ends = aria.length < parts.length ? [] : css.map((chain) => lastCompoundOf(chain.at(-1) ?? ''));
  const xpathTag =
    ends.length > 0 || css.length === 0 ? /\/([a-z][\w-]*)(\[\d+\])?$/.exec(xpath[0]?.at(-1) ?? '') : null;
  const tag = ends.map((end) => /^[a-z][\w-]*/.exec(end)?.[0]).find(Boolean) ?? xpathTag?.[1];
  const attribute = (name: string) => new RegExp(`\\[${name}=["']?([\\w-]+)`).exec(ends.join())?.[1];
  const role =
    aria.at(-1)?.role ?? attribute('role') ?? TYPE_ROLES.get(attribute('type') ?? '') ?? TAG_ROLES.get(tag ?? '');
  const element = {
    aria,
    text: collapse(chains('text')[0]?.at(-1) ?? '') || undefined,
    code: code.toSorted((a, b) => rankOf(a) - rankOf(b)),
    name: aria.at(-1)?.name ?? '',
    role,
    tag,
  };
  // The text of a password field is the password, also where the browser filled it in.
  const mayBeSecret = isSecretField(element) && !element.name.startsWith(element.text ?? '');
  return mayBeSecret ? { ...element, text: undefined } : element;
}

function asTag(tag: string): string {
  return ROLES.has(tag) ? `:is(${tag})` : tag;
}

function lastCompoundOf(css: string): string {
  return css.match(/(?:\[[^\]]*\]|\\.|[^\s>+~])+/g)?.at(-1) ?? '';
}

function ariaPartOf(source: string): AriaPart {
  const attributes = new Map([...source.matchAll(ARIA_ATTRIBUTE)].map(([, key, , value]) => [key, value]));
  const name = attributes.get('name')?.replace(/\\(.)/g, '$1') ?? source.replace(ARIA_ATTRIBUTE, '');
  // An icon font's glyphs are part of a name to Chrome, and of no text to us.
  return { name: collapse(name.replace(/\p{Co}/gu, '')), role: attributes.get('role') };
}

function isValid(source: string): boolean {
  try {
    return parseSelector(source).parts.length > 0;
  } catch (error) {
    if (error instanceof SelectorSyntaxError) return false;
    throw error;
  }
}

/** What a person would call a field that has no accessible name: its id, `name` or test attribute. */
export function labelOfField({ name, code }: RecordedElement): string {
  const ends = code.map(lastCompoundOf).join(' ');
  const word = /#([a-z][a-z_-]*)(?![\w\\])|\[(?:name|data-[\w-]+)=["']?([a-z][\w-]*)/i.exec(ends);
  return name || (word?.[1] ?? word?.[2] ?? '').replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ');
}

/** The file does not say what type an input had, so any sign of a secret counts. */
export function isSecretField(element: RecordedElement): boolean {
  const signs = [element.name, ...element.code.map(lastCompoundOf)].join(' ');
  const label = labelOfField(element).replace(/[\s*:]+$/, '');
  return isSecretLabel(label) || /passw|passphrase|(?<![a-z])(pwd?|pass|otp)(?![a-z])|one-time code/i.test(signs);
}

/** `fieldRole` is given for a field, whose text is its value and so never names it. */
export function selectorOf(element: RecordedElement, fieldRole?: string): ChosenSelector | undefined {
  const { aria, code } = element;
  const own = byName(element, fieldRole);
  if (own) return within(aria.slice(0, -1), own);
  // A text that differs from the name is a value too, unless the tag says that this is no field.
  const isField = fieldRole || (element.tag ? /^(input|textarea|select)$/.test(element.tag) : element.name !== '');
  const text = isField ? undefined : element.text;
  if (text) return { selector: byText(text) };
  const role = aria.at(-1)?.role ?? '';
  const [best] = code;
  // A control with no name is still known by its role inside an ancestor that has one, such as its row.
  const isPlaced = ROLES.has(role) && aria.some((part) => part.name && ROLES.has(part.role ?? ''));
  if (isPlaced || (!best && ROLES.has(role))) return within(aria.slice(0, -1), role);
  return best ? { selector: best, ...(POSITION.test(best) && { byPosition: true }) } : undefined;
}

function byName({ name, role = '', aria, text, code }: RecordedElement, fieldRole?: string): string | undefined {
  if (name === '') return undefined;
  const named = (kind: string) => `${kind}[name=${quoteText(name)}]`;
  const given = aria.at(-1)?.role ?? '';
  if (ROLES.has(given)) return named(given);
  if (fieldRole) return named(fieldRole);
  const isShown = text !== undefined && name.startsWith(text);
  // A link is often given another role, such as tab, so its text is safer where it has one.
  if (ROLES.has(role) && !(isShown && role === 'link')) return named(role);
  // The name may be that of an icon or a field, which `text()` does not find.
  if (!isShown && (text !== undefined || TEST_ATTRIBUTE.test(code[0] ?? '')) && code.length > 0) return undefined;
  return `text(${quoteText(name)})`;
}

function byText(text: string): string {
  if (text.length <= WHOLE_TEXT_LENGTH || !text.includes(' ')) return `text(${quoteText(text)})`;
  return `text(/^${text.replace(/[\\^$.*+?()[\]{}|/<]/g, (sign) => (sign === '<' ? '[<]' : `\\${sign}`))}( |$)/)`;
}

/** An ancestor with a name and no role cannot be a part of a selector, but it can be a context. */
function within(ancestors: AriaPart[], own: string): ChosenSelector {
  const outer = ancestors.flatMap(({ name, role = '' }) =>
    ROLES.has(role) ? (name ? `${role}[name=${quoteText(name)}]` : role) : [],
  );
  const region = ancestors.findLast(({ name, role = '' }) => name && !ROLES.has(role));
  return { selector: [...outer, own].join(' >> '), ...(region && { context: `${region.name} section` }) };
}
