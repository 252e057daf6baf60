import { collapse, fold } from '../../../selectors/text-match.js';
import type { SelectorPart } from '../../../selectors/types.js';
import { ancestryOf, closest, isWithin } from '../../dom/tree.js';
import type { Query } from '../../protocol.js';
import { engine } from '../engine.js';
import { GENERATED, marksOf } from './addresses.js';
import {
  exactly,
  FIRST,
  hasText,
  LAST,
  type Link,
  type Locator,
  type TextRule,
  type Translation,
  translateParts,
  VISIBLE,
} from './locator.js';
import { isVisible, LocatorMatcher, playwrightName, playwrightRole } from './locator-matching.js';
import { isUsable, rowNamesOf, titlesOf } from './places.js';

/** Playwright locators for an element, tried from the most readable down until one finds nothing else. */

const CELLS = 'td, th, [role="cell"], [role="gridcell"], [role="rowheader"]';
const css = (source: string): Link => ({ by: 'css', source });

function tagOf(element: Element): Link {
  if (element.matches('input[type="file"]')) return css('input[type="file"]');
  const style = [...element.classList].find((name) => !GENERATED.test(name));
  return css(CSS.escape(element.localName) + (style ? `.${CSS.escape(style)}` : ''));
}

/** How to translate a selector for these tables: a row's name counts only in its own column. */
export function translationFor(tables: readonly Element[], texts: Translation['texts']): Translation {
  const cellUnder = (name: string): Locator | undefined => {
    const places = tables.flatMap((table) => {
      const header = engine.findHeader(table, name);
      return header ? [{ table, index: engine.headersOf(table).indexOf(header) }] : [];
    });
    const [first] = places;
    if (!first || places.some(({ index }) => index !== first.index)) return undefined;
    const isPlain = places.every(({ table }) =>
      engine.dataRowsOf(table).every((row) => engine.cellsOf(row).every((cell) => playwrightRole(cell) === 'cell')),
    );
    return [isPlain ? { by: 'role', role: 'cell' } : css(CELLS), { by: 'nth', index: first.index }];
  };
  return { texts, cellUnder, nameColumn: engine.settings.profile.nameColumn };
}

export interface Choice {
  locator: Locator;
  /** Nothing but its place among others tells the element apart. */
  byPosition?: boolean;
}

export class LocatorSearch {
  readonly #matcher = new LocatorMatcher();
  /** The selector's parts that say where the element is, such as its row, and the part that says what it is. */
  readonly #outer: SelectorPart[];
  readonly #own: SelectorPart | undefined;

  constructor(
    private readonly element: Element,
    private readonly query?: Query,
  ) {
    const { selector, scope } = query ?? {};
    const parts = selector?.parts ?? [];
    const own = parts.findLastIndex(({ kind }) => kind !== 'nth');
    this.#own = parts[own];
    this.#outer = [
      ...(scope?.kind === 'row' ? [{ kind: 'row', hasText: scope.text } as const] : []),
      ...parts.slice(0, own),
    ];
  }

  /** For an input. With `takesInner`, an element inside it will do, as it does for a click. */
  toAct(takesInner: boolean): Choice {
    const isRow = this.#own?.kind === 'row';
    const named = [...(isRow ? this.#written() : []), ...this.#worded(), ...this.#marked(), ...this.#written()];
    const fits = (found: Element): boolean => found === this.element || (takesInner && isWithin(found, this.element));
    return this.#unique(named, fits);
  }

  /** For reading its text or value. What it says now must not be what finds it, unless the selector says so. */
  toRead(): Choice {
    const isField = this.element.matches(engine.FIELDS);
    const named = [
      ...this.#written(['exact']),
      ...(isField ? this.#worded() : []),
      ...this.#written(),
      ...this.#marked(),
    ];
    return this.#unique(named, (found) => found === this.element);
  }

  /** For a check that it shows. The locator keeps the selector's words, and finds only what the selector accepts. */
  toSee(accepted: Element[]): Choice | undefined {
    const isAccepted = (found: Element): boolean =>
      accepted.some((element) => isWithin(found, element) || isWithin(element, found));
    const isWorded = this.#own?.kind === 'role' && (this.#own.name ?? this.#own.text) !== undefined;
    const forms = [...this.#written(['exact']), ...(isWorded ? this.#worded() : []), ...this.#written()];
    for (const locator of this.#guesses(forms, [], true)) {
      const all = this.#matcher.find(locator);
      const shown = all.filter(isVisible);
      if (shown.length === 0 || !shown.every(isAccepted)) continue;
      // A text often shows twice for a moment, in a message and in a list, which strict mode would refuse.
      const isSingle = all.length === 1 && locator.at(-1)?.by !== 'text';
      return { locator: isSingle ? locator : [...locator, VISIBLE, FIRST] };
    }
    return undefined;
  }

  #unique(named: Locator[], fits: (found: Element) => boolean): Choice {
    const role = playwrightRole(this.element);
    const bare: Locator[] = [...(role ? [[{ by: 'role', role } as const]] : []), [tagOf(this.element)]];
    for (const guess of this.#guesses(named, bare, false)) {
      for (const locator of [guess, [...guess, VISIBLE]]) {
        const [only, second] = this.#matcher.find(locator);
        if (only && !second && fits(only)) return { locator };
      }
    }
    for (const start of this.#starts(false)) {
      for (const form of [...named, ...bare]) {
        const index = this.#matcher.find([...start, ...form]).findIndex(fits);
        if (index >= 0) return { locator: [...start, ...form, { by: 'nth', index }], byPosition: true };
      }
    }
    return { locator: [css(':root')], byPosition: true };
  }

  /** `bare` forms say little, and come after the others in each place. */
  *#guesses(named: Locator[], bare: Locator[], keepsOuter: boolean): Generator<Locator> {
    const within = (places: Locator[], forms: Locator[]) =>
      places.flatMap((place) => forms.map((form) => [...place, ...form]));
    const scope = this.query?.scope;
    const title = scope && 'label' in scope ? scope.label : undefined;
    for (const start of this.#starts(keepsOuter)) {
      const around = (places: Locator[]) => places.map((place) => [...start, ...place]);
      // A step that names a section keeps it, even while no other section has such an element.
      const section = around(title ? this.#titled(title) : []);
      yield* within(section, named);
      yield* within([start], named);
      yield* within(section, bare);
      const places = around(this.#places());
      yield* within(places, named);
      yield* within([...places, start], bare);
    }
  }

  /** What a locator may begin with: the element's dialog, and what the selector puts before it. */
  #starts(keepsOuter: boolean): Locator[] {
    const holds = (locator: Locator): boolean =>
      this.#matcher.find(locator).some((found) => isWithin(this.element, found));
    const role = ancestryOf(this.element)
      .slice(1)
      .map(playwrightRole)
      .find((each) => each?.endsWith('dialog'));
    const any: Locator = role ? [{ by: 'role', role }] : [];
    const dialog = this.#matcher.find(any).length > 1 ? [...any, LAST] : any;
    const outers = (['exact', 'whole'] as const).map((texts) => translateParts(this.#outer, this.#translation(texts)));
    const starts = [dialog, []].flatMap((start) => outers.map((outer) => [...start, ...outer]));
    const start = starts.find(holds);
    return [...(start ? [start] : []), ...(keepsOuter || start?.length === 0 ? [] : [[]])];
  }

  #translation(texts: Translation['texts']): Translation {
    const table = closest(this.element, engine.TABLES);
    return translationFor(table ? [table] : [], texts);
  }

  /** As the selector has it. */
  #written(kinds: Translation['texts'][] = ['exact', 'whole', 'contained']): Locator[] {
    const own = this.#own;
    return own ? kinds.map((texts) => translateParts([own], this.#translation(texts))) : [];
  }

  #worded(): Locator[] {
    const { element } = this;
    const role = playwrightRole(element);
    const name = playwrightName(element);
    const forms: Locator[] = [];
    // An icon font's glyph is no name to keep, and a dropdown's placeholder only says to choose something.
    const isHint = name === element.getAttribute('placeholder') && /^(list|combo)box$/.test(role ?? '');
    if (role && isUsable(name) && name === playwrightName(element, false) && !isHint)
      forms.push([{ by: 'role', role, name: exactly(name) }]);
    if (element.matches(engine.FIELDS)) {
      const field: Link = role ? { by: 'role', role } : tagOf(element);
      const labels = (engine.labelsByField().get(element) ?? []).map((label) => fold(engine.shownText(label)));
      return [...forms, ...labels.flatMap((label) => this.#titled(label)).map((place) => [...place, field])];
    }
    const text = collapse(this.#matcher.textOf(element));
    if (!isUsable(text)) return forms;
    const byRole: Locator[] = role ? [[{ by: 'role', role }, hasText(exactly(text))]] : [];
    return [...forms, ...byRole, [{ by: 'text', text: exactly(text) }]];
  }

  #marked(): Locator[] {
    return marksOf(this.element).map((mark) => [css(mark)]);
  }

  /** The elements around it that can be named: its row, its sections, and those that have an id or a test attribute. */
  #places(): Locator[] {
    const { element } = this;
    const rows = rowNamesOf(element).map((value) =>
      translateParts([{ kind: 'row', hasText: { value, hasParameter: true } }], this.#translation('exact')),
    );
    const footers = closest(element, 'footer') ? [[css('footer')]] : [];
    const marks = ancestryOf(element)
      .slice(1)
      .flatMap((node) => marksOf(node).slice(0, 1));
    const sections = titlesOf(element).flatMap((title) => this.#titled(title));
    return [...rows, ...footers, ...sections, ...marks.slice(0, 4).map((mark) => [css(mark)])];
  }

  /** The smallest element around it that shows this title. This is how a label that is tied to no field is used. */
  #titled(text: string): Locator[] {
    for (const rule of [exactly(text), { text, match: 'label' }] satisfies TextRule[]) {
      const titles = this.#matcher.find([{ by: 'text', text: rule }]).filter((title) => !isWithin(title, this.element));
      const holder = ancestryOf(this.element).find((node) => titles.some((title) => isWithin(title, node)));
      if (!holder || holder === document.body) continue;
      const place = [tagOf(holder), hasText(rule)];
      return [place, [...place, LAST]];
    }
    return [];
  }
}
