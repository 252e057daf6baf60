import { parseSelector } from '../../../selectors/parse.js';
import { escapeCssString, quoteText } from '../../../selectors/quote.js';
import { ROLES } from '../../../selectors/roles.js';
import { parseScope } from '../../../selectors/scope.js';
import { fold, hasWords } from '../../../selectors/text-match.js';
import { ancestryOf, closest, isWithin, referencedBy } from '../../dom/tree.js';
import { engine } from '../engine.js';
import type { Address, ControlFacts } from '../protocol.js';
import { actionFor, FILE_INPUTS, stateOf, textOf } from './controls.js';
import { columnOf, isUsable, rowCellsOf, rowNamesOf, titlesOf } from './places.js';

/** Ways to name an element, from the most readable and lasting down. Only those that the engine confirms get out. */

const FOOTERS = 'footer, [role="contentinfo"], [class*="footer" i], [id*="footer" i]';
export const TEST_ATTRIBUTE = /(^|-)(test|testid|e2e|qa|cy)(-|$)/;
/** Frameworks number their ids and hash their classes, differently at each load or release. */
export const GENERATED = /\d{2}|[-_]\d|[:«]|^(ng|css|sc|jsx)-|^_/;

const once = <T>(items: (T | undefined | false)[]): T[] => [...new Set(items.filter(Boolean) as T[])];
const attribute = (name: string, value: string): string => `[${CSS.escape(name)}='${escapeCssString(value)}']`;
const inEach = (selectors: string[], contexts: string[]): Address[] =>
  contexts.flatMap((context) => selectors.map((selector) => ({ selector, context })));
const alone = (selectors: string[]): Address[] => selectors.map((selector) => ({ selector }));
const inside = (outers: string[], inners: string[]): Address[] =>
  alone(outers.flatMap((outer) => inners.map((inner) => `${outer} >> ${inner}`)));

/** CSS by what the page's authors named it. */
export function marksOf(element: Element): string[] {
  const { id, localName } = element;
  const isMark = ({ name, value }: Attr): boolean => TEST_ATTRIBUTE.test(name) && isUsable(value);
  const others = ['name', 'title', 'href'].map((name) => element.getAttributeNode(name));
  return once([
    ...[...element.attributes].filter(isMark).map(({ name, value }) => attribute(name, value)),
    isUsable(id) && !GENERATED.test(id) && `#${CSS.escape(id)}`,
    ...others.map((one) => !!one && isUsable(one.value) && CSS.escape(localName) + attribute(one.name, one.value)),
  ]);
}

/** Never a bare tag that would be read as a role. */
function kindOf(element: Element): string {
  if (element.matches(FILE_INPUTS)) return "input[type='file']";
  const tag = CSS.escape(element.localName);
  const style = [...element.classList].find((name) => !GENERATED.test(name));
  return style ? `${tag}.${CSS.escape(style)}` : ROLES.has(tag) ? `:is(${tag})` : tag;
}

/** A dropdown's name may go on, after its caption, to say what it holds now. */
function captionOf(element: Element, [name = '']: string[]): string[] {
  const [source] = engine.isDropdown(element) ? referencedBy(element, 'aria-labelledby') : [];
  const lead = source && !isWithin(source, element) ? engine.leadOf(source) : undefined;
  const words = lead && [...lead.childNodes].find((node) => node instanceof Text && hasWords(node.data));
  const caption = fold(words?.textContent ?? '');
  return caption && fold(name).startsWith(caption) ? [caption] : [];
}

/** One look at a page that does not change meanwhile. */
export class AddressBook {
  readonly layers = new engine.Layers();
  readonly #labels = engine.labelsByField();
  readonly #resolved = new Map<string, Element | undefined>();

  /** What a person would call it. */
  nameOf(element: Element): string {
    const { strong, weak } = this.#namesOf(element);
    const own = textOf(element) || strong[0];
    if (own || !element.matches(engine.FIELDS)) return own ?? weak[0] ?? '';
    // A dropdown's placeholder only says to choose something.
    const hint = actionFor(element) === 'select' ? undefined : weak[0];
    return columnOf(element) ?? hint ?? titlesOf(element)[0] ?? '';
  }

  factsOf(element: Element): ControlFacts {
    return {
      role: engine.roleOf(element) ?? element.localName,
      name: this.nameOf(element),
      action: actionFor(element),
      ...stateOf(element),
      behindDialog: this.layers.isBehindDialog(element) || undefined,
    };
  }

  *addressesOf(element: Element): Generator<Address, undefined> {
    // What only a script makes clickable is reached as well through the words inside it.
    const takesInner = !engine.roleOf(element) && actionFor(element) === 'click';
    for (const address of this.#guesses(element)) {
      const found = this.#resolve(address, element);
      if (found === element || (found && takesInner && isWithin(found, element))) yield address;
    }
  }

  #namesOf(element: Element): { strong: string[]; weak: string[] } {
    const [strong = [], ...weaker] = engine.namesOf(element, this.#labels.get(element) ?? []);
    const usable = (names: string[]): string[] => once(names.map(fold)).filter(isUsable);
    return { strong: usable([...captionOf(element, strong), ...strong]), weak: usable(weaker.flat()) };
  }

  /** By its own words, by its role alone, and by a placeholder or `name` attribute. */
  #formsOf(element: Element): { worded: string[]; bare: string[]; weak: string[] } {
    const role = engine.roleOf(element) ?? '';
    const { strong, weak } = this.#namesOf(element);
    const lead = textOf(element) ? engine.leadOf(element) : undefined;
    const texts = once([textOf(element), lead && fold(engine.shownText(lead))])
      .filter(isUsable)
      .map(quoteText);
    if (!ROLES.has(role)) {
      const label = element.getAttribute('aria-label');
      const worded = [...texts.map((text) => `text(${text})`), ...(label ? [attribute('aria-label', label)] : [])];
      return { worded, bare: element.matches(engine.FIELDS) ? [kindOf(element)] : [], weak: [] };
    }
    const named = (names: string[]): string[] => names.map((name) => `${role}[name=${quoteText(name)}]`);
    const worded = [...texts.map((text) => `${role}:text(${text})`), ...named(strong)];
    return { worded, bare: [role], weak: named(weak) };
  }

  *#guesses(element: Element): Generator<Address> {
    const { worded, bare, weak } = this.#formsOf(element);
    const marks = marksOf(element);
    const isField = /^(fill|select|upload)$/.test(actionFor(element));
    const rowNames = rowNamesOf(element);
    const rows = rowNames.map((name) => `row:has-text(${quoteText(name)})`);
    const column = columnOf(element);
    const tables =
      column && (isField || !closest(element, engine.ROWS)) ? [`${column} table`, `${column} table row`] : [];

    // A form's save button often repeats the words of the one that opened the form.
    if (closest(element, FOOTERS) && this.layers.topDialog) yield* inEach(worded, ['footer']);
    // A row's button is named by its row even while it is the only one, since more rows will come.
    if (isField || rowNames.length === 0 || rowNames.includes(textOf(element))) yield* alone(worded);
    yield* inEach([...worded, ...bare], tables);
    yield* inside(rows, [...worded, ...bare, ...weak, ...marks]);
    const contexts = this.#contextsOf(element);
    yield* inEach(worded, contexts);
    if (actionFor(element) === 'fill') yield* alone(weak);
    if (isField || actionFor(element) === 'check') yield* inEach(bare, contexts.slice(0, 2));
    yield* alone([...weak, ...marks]);
    yield* inEach([...weak, ...marks, ...(bare.length > 0 ? bare : [kindOf(element)])], contexts);

    const plain = once([...worded.slice(0, 1), ...marks.slice(0, 1), ...bare, kindOf(element)]);
    const cells = rowCellsOf(element).map(({ column, text }) => `:cell(${quoteText(column)}, ${quoteText(text)})`);
    yield* inside(once(cells.slice(1, 4).map((cell) => `row${cells[0]}${cell}`)), plain);
    const holders = ancestryOf(element)
      .slice(1)
      .flatMap((node) => marksOf(node).slice(0, 1));
    yield* inside(holders.slice(0, 4), plain);
    yield* alone([kindOf(element)]);
    yield* this.#counted(element, [...inside([...rows, ...holders.slice(0, 1)], plain), ...alone(plain)]);
    // For one that a child frame has a twin of.
    yield* this.#counted(element, alone([`html:has(iframe, frame) ${kindOf(element)}`]));
  }

  #contextsOf(element: Element): string[] {
    const { topDialog } = this.layers;
    return once([
      closest(element, FOOTERS) && 'footer',
      ...titlesOf(element).map((title) => `${title} section`),
      topDialog && isWithin(element, topDialog) && 'dialog',
    ]);
  }

  *#counted(element: Element, addresses: Address[]): Generator<Address> {
    for (const { selector } of addresses) {
      const matches = this.layers.topFirst(engine.matchSelector(parseSelector(selector), optionsFor(element)));
      const index = matches.findIndex((match) => match.element === element);
      if (index >= 0) yield { selector: `${selector} >> nth=${index}` };
    }
  }

  /** The one element that a step with this address would act on. */
  #resolve({ selector, context }: Address, meant: Element): Element | undefined {
    const options = optionsFor(meant);
    const key = JSON.stringify([selector, context, options]);
    if (this.#resolved.has(key)) return this.#resolved.get(key);
    const query = { selector: parseSelector(selector), scope: context ? parseScope(context) : undefined };
    const { all, best, ignoredContext, byPlace } = engine.findCandidates(query, options, this.layers);
    const [first, second] = best;
    // A bare role takes the first in its context, which is not the same as being the only one.
    const isAmongOthers = byPlace && all.length > 1;
    this.#resolved.set(key, second || ignoredContext || isAmongOthers ? undefined : first?.element);
    return this.#resolved.get(key);
  }
}

function optionsFor(element: Element) {
  return { mode: 'act', hiddenFileInputs: element.matches(FILE_INPUTS) } as const;
}
