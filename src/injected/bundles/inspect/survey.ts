import { fold } from '../../../selectors/text-match.js';
import { ancestryOf, closest, isWithin } from '../../dom/tree.js';
import { engine } from '../engine.js';
import type { SurveyApi, SurveyedItem } from '../protocol.js';
import { AddressBook, TEST_ATTRIBUTE } from './addresses.js';
import { actionFor, FILE_INPUTS, findControls, textOf } from './controls.js';
import { isUsable, rowNamesOf, titlesOf } from './places.js';

/** The facts by which a repair judges what a step that missed may have meant. */

const NAVIGATION = 'nav, [role="navigation"], [role="menubar"]';
const ERRORS = '[class*="error" i], [class*="danger" i], [class*="invalid" i], [class*="warning" i]';
/** How far above a control a wrapper of its own may lie. */
const WRAPPER_LEVELS = 4;

/** Tells this document's keys from those of other frames and of earlier pages. */
const DOCUMENT = Math.random().toString(36).slice(2);
const keys = new WeakMap<Element, string>();
let keyCount = 0;

function keyOf(element: Element): string {
  const key = keys.get(element) ?? `${DOCUMENT}:${keyCount++}`;
  keys.set(element, key);
  return key;
}

/** A design system often puts the test attribute on the wrapper that holds a field and its label. */
function marksOf(element: Element): string[] {
  const holdsNoOther = (node: Element): boolean =>
    engine.queryAll(engine.CONTROLS, node).every((one) => isWithin(one, element) || isWithin(element, one));
  const wrappers = ancestryOf(element)
    .slice(0, WRAPPER_LEVELS + 1)
    .filter(holdsNoOther);
  const tested = wrappers.flatMap(({ attributes }) => [...attributes].filter(({ name }) => TEST_ATTRIBUTE.test(name)));
  return [element.id, element.getAttribute('name') ?? '', ...tested.map(({ value }) => value)].filter(isUsable);
}

/** Headings, labels and messages. The text of a table's rows is data, and a control has an entry of its own. */
function findTexts(): Element[] {
  const hasOwnText = ({ childNodes }: Element): boolean =>
    [...childNodes].some(({ nodeType, textContent }) => nodeType === Node.TEXT_NODE && textContent?.trim());
  return engine
    .queryAll('*')
    .filter((element) => hasOwnText(element) && !closest(element, `${engine.ROWS}, ${engine.CONTROLS}`))
    .filter((element) => engine.isRendered(element) && isUsable(engine.shownText(element)));
}

export const surveyApi: SurveyApi = {
  sight(query, mode) {
    const layers = new engine.Layers();
    const { best, ignoredContext } = engine.findCandidates(query, { mode }, layers);
    return best.map(({ element }) => ({
      keys: [keyOf(element), ...ancestryOf(element).flatMap((node) => keys.get(node) ?? [])],
      ignoredContext,
      behindDialog: layers.isBehindDialog(element),
    }));
  },

  survey({ within, scope, withTexts, isBrief }) {
    engine.refresh(true);
    const book = new AddressBook();
    const { layers } = book;
    const labels = engine.labelsByField();
    const roots = within && engine.matchSelector(within, { mode: 'act' }).map(({ element }) => element);
    const namedRows = scope?.kind === 'row' ? [{ kind: 'row', hasText: scope.text } as const] : undefined;
    const rows = namedRows && engine.matchSelector({ source: '', parts: namedRows }, { mode: 'act' });
    const wantedRows = [...(roots ?? []), ...(rows ?? []).map(({ element }) => element)];
    const controls = findControls(new Set(wantedRows.flatMap((root) => closest(root, engine.ROWS) ?? []))).elements;
    const isInContext = (element: Element): boolean =>
      scope !== undefined && engine.narrow(scope, [{ element, rank: 0 }], layers).groups.flat().length > 0;

    const describe = (element: Element, isControl: boolean): SurveyedItem => {
      const [strong = [], placeholders = []] = isControl ? engine.namesOf(element, labels.get(element) ?? []) : [];
      const text = isControl ? textOf(element) : fold(engine.shownText(element));
      const names = [...new Set([text, ...strong].map(fold))].filter(isUsable);
      const heading = isControl ? undefined : closest(element, engine.HEADINGS);
      const isField = isControl && element.matches(engine.FIELDS);
      return {
        key: keyOf(element),
        role: engine.roleOf(heading ?? element) ?? '',
        action: isControl ? actionFor(element) : 'assert',
        text,
        names: names.length > 0 || isBrief ? names : [book.nameOf(element)].filter(isUsable),
        placeholders: placeholders.map(fold).filter(isUsable),
        marks: isControl && !isBrief ? marksOf(element) : [],
        titles: isControl && !isBrief ? titlesOf(element) : [],
        rowNames: isBrief ? [] : rowNamesOf(element),
        inContext: isInContext(element),
        onTop: layers.depthOf(element) === 0,
        inDialog: layers.topDialog !== undefined && isWithin(element, layers.topDialog),
        behindDialog: layers.isBehindDialog(element),
        inNavigation: closest(element, NAVIGATION) !== undefined,
        isError: !isControl && ancestryOf(element).some((node, level) => level < 3 && node.matches(ERRORS)),
        isSearch: isField && engine.isSearchBox(element),
        takesText: isField && !element.matches(FILE_INPUTS) && engine.isEditable(element),
        opensList: isControl && engine.isDropdown(element),
      };
    };
    const isWanted = (element: Element): boolean => !roots || roots.some((root) => isWithin(element, root));
    const texts = withTexts ? findTexts().filter((text) => !controls.some((one) => isWithin(text, one))) : [];
    const items = [
      ...controls.filter(isWanted).map((element) => describe(element, true)),
      ...texts.filter(isWanted).map((element) => describe(element, false)),
    ];
    const isBinding = scope !== undefined && engine.narrow(scope, [], layers).binding;
    return { items, showsContext: isBinding || items.some(({ inContext }) => inContext) };
  },
};
