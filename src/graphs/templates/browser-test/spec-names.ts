import { unusedName } from '../../../authoring/step-ids.js';
import type { Locator } from '../../../injected/bundles/inspect/locator.js';

/** No text in the script has a raw line separator, so a mark cannot be mistaken for a user's words. */
const MARK = /\u2028(\d+)\u2028/g;

/** Gives a constant to each locator that the test uses more than once. Until then, a mark stands for it. */
export class SpecNames {
  readonly #locators: { code: string; name: string }[] = [];
  readonly #marks = new Map<string, string>();

  markFor(locator: Locator, code: string): string {
    const mark = this.#marks.get(code) ?? `\u2028${this.#locators.push({ code, name: nameOf(locator) }) - 1}\u2028`;
    this.#marks.set(code, mark);
    return mark;
  }

  /** For when the same code comes to mean something else: in another tab, or with a value that was read anew. */
  forget(): void {
    this.#marks.clear();
  }

  /** Each statement may have several lines. A constant is declared just before the first one that uses it. */
  resolve(statements: string[]): string[] {
    const all = [...statements, ...this.#locators.map(({ code }) => code)].join();
    const names = new Map<string, string>();
    const resolved: string[] = [];
    const expand = (text: string): string =>
      text.replace(MARK, (mark, index) => {
        const { code = '', name = '' } = this.#locators[Number(index)] ?? {};
        if (all.indexOf(mark) === all.lastIndexOf(mark)) return expand(code);
        const known = names.get(mark);
        if (known) return known;
        const value = expand(code);
        const unused = unusedName(name, new Set(names.values()), '');
        names.set(mark, unused);
        resolved.push(`const ${unused} = ${value};`);
        return unused;
      });
    for (const statement of statements) {
      const expanded = expand(statement);
      resolved.push(...expanded.split('\n'));
    }
    return resolved;
  }
}

/** Such as `portField` or `shopRow`. The ending keeps it apart from JavaScript's words and the script's own. */
function nameOf(locator: Locator): string {
  const json = JSON.stringify(locator);
  const lastOf = (pattern: RegExp): string => [...json.matchAll(pattern)].at(-1)?.[1] ?? '';
  const words = lastOf(/"text":"([^"]*)"/g)
    .toLowerCase()
    .match(/[a-z]+/g) ?? ['the'];
  const role = locator.findLast((link) => link.by === 'role')?.role ?? '';
  const ending = /box$|^spin/.test(role) ? 'field' : /^(button|row|link|tab)$/.test(role) ? role : 'element';
  return [...words.slice(0, 3), ending]
    .map((word, at) => (at > 0 ? word.replace(/^./, (c) => c.toUpperCase()) : word))
    .join('');
}
