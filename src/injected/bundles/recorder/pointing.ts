import { quoteText } from '../../../selectors/quote.js';
import { fold } from '../../../selectors/text-match.js';
import { engine } from '../engine.js';
import { AddressBook } from '../inspect/addresses.js';
import { columnOf, isUsable } from '../inspect/places.js';
import type { Address } from '../protocol.js';

/** What a person points at, to assert or to extract it. This keeps no state, so any bundle may import it. */

export interface PointedElement extends Address {
  label: string;
  /** Its text, or the value of a field. */
  text: string;
  isField: boolean;
  byPosition: boolean;
}

/** The header of its column, or the caption just before it, as in a definition list. */
function captionOf(element: Element): string {
  const before = element.previousElementSibling;
  const caption = before?.matches('dt, th, label, span, b, strong') ? fold(engine.shownText(before)) : '';
  return columnOf(element) ?? (isUsable(caption) ? caption : '');
}

/** What is extracted will read otherwise next time, so its address does not go by its text. */
export function addressOfPointed(element: Element, use: 'assert' | 'extract'): PointedElement | undefined {
  engine.refresh(true);
  const book = new AddressBook();
  const value = engine.shownValue(element)?.text;
  const text = element.matches('[type="password"]') ? '' : (value ?? fold(engine.shownText(element)));
  const readsText = use === 'extract' && value === undefined;
  for (const address of book.addressesOf(element)) {
    const { selector, context } = address;
    const goesByText = selector.includes(quoteText(text)) || /(^|>> )(\w+:)?text\([^>]*$/.test(selector);
    if (readsText && (goesByText || context?.includes(text))) continue;
    const byPosition = / >> nth=\d+$/.test(address.selector);
    return {
      ...address,
      label: readsText ? captionOf(element) : book.nameOf(element),
      text,
      isField: value !== undefined,
      byPosition,
    };
  }
  return undefined;
}
