import { type Link, type Locator, regExpOf, type TextRule } from '../../../injected/bundles/inspect/locator.js';
import type { StandIns } from './stand-ins.js';

/** The one way in which any text gets into the script. */
export function quote(text: string): string {
  const json = JSON.stringify(text).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);
  return text.includes("'") ? json : `'${json.slice(1, -1).replaceAll('\\"', '"')}'`;
}

/** The expression for a secret or an extracted value. */
export const valueNamed = (name: string): string =>
  /^[A-Za-z_]\w*$/.test(name) ? `values.${name}` : `values[${quote(name)}]`;

/** Writes texts and locators as JavaScript expressions, with each stand-in as the value that it stands for. */
export class SpecCode {
  /** Some expression calls `escapeRegExp`. */
  escapesValues = false;
  /** Some expression calls `words`. */
  usesWords = false;

  constructor(private readonly standIns: StandIns) {}

  text(text: string, encoder?: string): string {
    const pieces = this.standIns.split(text).map((piece) => {
      if (typeof piece === 'string') return quote(piece);
      return encoder ? `${encoder}(${valueNamed(piece.name)})` : valueNamed(piece.name);
    });
    return pieces.join(' + ') || "''";
  }

  regExp(rule: TextRule): string {
    if ('match' in rule && rule.match === 'part' && !rule.keepsCase) {
      this.usesWords = true;
      return `words(${this.text(rule.text)})`;
    }
    const pattern = regExpOf(rule);
    if (this.standIns.foundIn(pattern.source).length === 0) return String(pattern);
    this.escapesValues = true;
    return `new RegExp(${this.text(pattern.source, 'escapeRegExp')}, ${quote(pattern.flags)})`;
  }

  locator(locator: Locator, start = 'page'): string {
    return locator.reduce((code, link) => this.#chain(code, link), start);
  }

  /** A text argument, and the option that goes with it. */
  #rule(rule: TextRule): [value: string, option?: string] {
    return 'pattern' in rule || rule.match !== 'exact' ? [this.regExp(rule)] : [this.text(rule.text), 'exact: true'];
  }

  #chain(code: string, link: Link): string {
    switch (link.by) {
      case 'role': {
        const options = link.name ? `, { name: ${this.#rule(link.name).join(', ')} }` : '';
        return `${code}.getByRole(${quote(link.role)}${options})`;
      }
      case 'text':
      case 'placeholder': {
        const [value, option] = this.#rule(link.text);
        return `${code}.${link.by === 'text' ? 'getByText' : 'getByPlaceholder'}(${value}${option ? `, { ${option} }` : ''})`;
      }
      case 'css':
        return `${code}.locator(${this.text(link.source)})`;
      case 'xpath':
        return `${code}.locator(${this.text(`xpath=${link.source}`)})`;
      case 'has':
        return `${code}.filter({ has: ${this.locator(link.inner)} })`;
      case 'either': {
        const any = link.options.map((option) => this.locator(option)).reduce((all, one) => `${all}.or(${one})`);
        return code === 'page' ? any : `${code}.locator(${any})`;
      }
      case 'nth':
        return `${code}.${link.index === 0 ? 'first()' : link.index === -1 ? 'last()' : `nth(${link.index})`}`;
      case 'visible':
        return `${code}.filter({ visible: true })`;
      case 'frame':
        return `${code}.contentFrame()`;
    }
  }
}
