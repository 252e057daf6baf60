import { quoteText } from '../../selectors/quote.js';
import { collapse } from '../../selectors/text-match.js';
import { Layers } from '../dom/layers.js';
import { accessibleName } from '../dom/names.js';
import { shownText } from '../dom/page-text.js';
import { ALERTS, FIELDS, isSearchBox, roleOf } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { closest } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import type { PageOutline } from '../protocol.js';

const TITLES = 'h1, h2, h3, h4, [role="heading"], [role="tab"][aria-selected="true"], th, [role="columnheader"]';
/** What these hold comes and goes with the data. */
const DATA = `td, [role="cell"], [role="gridcell"], ${ALERTS}`;
const MOST_LANDMARKS = 40;
const LONGEST_TEXT = 80;

export function outlinePage(): PageOutline {
  const [top] = new Layers().all;
  const titles = shown(TITLES).flatMap((element) => selectorOf(element, shownText(element), ':text-is(', ')'));
  const fields = fieldsIn().flatMap((element) => selectorOf(element, accessibleName(element), '[name=', ']'));
  return {
    ...(top && { layer: fieldsIn(top.element).length > 0 ? 'form' : 'dialog' }),
    titles: [...new Set(titles)].slice(0, MOST_LANDMARKS),
    fields: [...new Set(fields)].slice(0, MOST_LANDMARKS),
  };
}

function shown(css: string, top?: Element): Element[] {
  return queryAll(css, top).filter((element) => !closest(element, DATA) && isRendered(element));
}

function fieldsIn(top?: Element): Element[] {
  return shown(FIELDS, top).filter((field) => !isSearchBox(field) && roleOf(field) !== 'button');
}

function selectorOf(element: Element, written: string, opening: string, closing: string): string[] {
  const [role, text] = [roleOf(element), collapse(written)];
  if (!role || text.length > LONGEST_TEXT) return [];
  return [text === '' ? role : role + opening + quoteText(text) + closing];
}
