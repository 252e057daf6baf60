import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { collapse } from '../../../selectors/text-match.js';
import { closest, compareOrder } from '../../dom/tree.js';
import { engine } from '../engine.js';
import { type Link, type Locator, regExpOf } from './locator.js';

/** What a locator finds by Playwright's rules, which differ from catwalk's: no layer wins, and hidden text counts. */

const INPUT_ROLES: Record<string, string | undefined> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: undefined,
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** Roles that depend on where an element stands, on which libraries disagree, or that name nothing. */
const UNSURE_ROLES = /^(generic|none|presentation|banner|contentinfo|region|form|document|legend|img|complementary)$/;

export function playwrightRole(element: Element): string | undefined {
  if (!element.hasAttribute('role')) {
    if (element instanceof HTMLInputElement) {
      if (element.list) return 'combobox';
      return element.type in INPUT_ROLES ? INPUT_ROLES[element.type] : 'textbox';
    }
    if (element.matches('summary, th')) return undefined;
    if (element.localName === 'td' && element.closest('table')?.matches('[role$="grid"]')) return 'gridcell';
  }
  const role = getRole(element);
  return role && !UNSURE_ROLES.test(role) ? role : undefined;
}

/** Playwright's name includes what CSS puts before and after the text, such as an icon font's glyph. */
export function playwrightName(element: Element, withCssContent = true): string {
  const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: withCssContent });
  const isUnlabelled = element.matches('input, textarea') && !(element as HTMLInputElement).labels?.length;
  return collapse(name || (isUnlabelled && element.getAttribute('placeholder')) || '');
}

function isExposed(element: Element): boolean {
  const isStyled = element.checkVisibility({ checkVisibilityCSS: true });
  return (isStyled || getComputedStyle(element).display === 'contents') && !closest(element, '[aria-hidden="true"]');
}

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === 'contents') return [...element.children].some(isVisible);
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ checkVisibilityCSS: true });
}

const childrenOf = (element: Element): Element[] => [...element.children, ...(element.shadowRoot?.children ?? [])];

function byXPath(source: string, root: Element): Element[] {
  const path = source.startsWith('/') ? `.${source}` : source;
  const from = root === document.documentElement ? document : root;
  const result = document.evaluate(path, from, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

/** One look at a page that does not change meanwhile. */
export class LocatorMatcher {
  readonly #texts = new Map<Element, string>();
  readonly #found = new Map<string, Element[]>();

  find(locator: Locator): Element[] {
    const last = locator.at(-1);
    if (!last) return [document.documentElement];
    const key = JSON.stringify(locator);
    const found = this.#found.get(key) ?? this.#follow(this.find(locator.slice(0, -1)), last);
    this.#found.set(key, found);
    return found;
  }

  textOf(element: Element): string {
    const known = this.#texts.get(element);
    if (known !== undefined) return known;
    if (element.matches('head, script, style, noscript')) return '';
    if (element instanceof HTMLInputElement) return /^(button|submit)$/.test(element.type) ? element.value : '';
    const text = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])]
      .map((node) => (node instanceof Element ? this.textOf(node) : node instanceof Text ? node.data : ''))
      .join('');
    this.#texts.set(element, text);
    return text;
  }

  #from(roots: Element[], locator: Locator): Element[] {
    return locator.reduce((found, link) => this.#follow(found, link), roots);
  }

  #follow(roots: Element[], link: Link): Element[] {
    const inEach = (find: (root: Element) => readonly Element[]): Element[] => [...new Set(roots.flatMap(find))];
    const below = (css: string): Element[] => inEach((root) => engine.queryAll(css, root));
    switch (link.by) {
      case 'role': {
        const name = link.name && regExpOf(link.name);
        const ofRole = below('*').filter((element) => playwrightRole(element) === link.role && isExposed(element));
        return name ? ofRole.filter((element) => name.test(playwrightName(element))) : ofRole;
      }
      case 'text': {
        const pattern = regExpOf(link.text);
        const matches = (element: Element): boolean => pattern.test(this.textOf(element));
        const all = inEach((root) => [root, ...engine.queryAll('*', root)]);
        return all.filter((element) => matches(element) && !childrenOf(element).some(matches));
      }
      case 'placeholder':
        return below('[placeholder]').filter((field) =>
          regExpOf(link.text).test(field.getAttribute('placeholder') ?? ''),
        );
      case 'css':
        return below(link.source);
      case 'xpath':
        return inEach((root) => byXPath(link.source, root));
      case 'has':
        return roots.filter((root) => this.#from([root], link.inner).length > 0);
      case 'either':
        return [...new Set(link.options.flatMap((option) => this.#from(roots, option)))].sort(compareOrder);
      case 'nth':
        return roots.slice(link.index, link.index + 1 || undefined);
      case 'visible':
        return roots.filter(isVisible);
      case 'frame':
        return [];
    }
  }
}
