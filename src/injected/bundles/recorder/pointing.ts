import { fold } from '../../../selectors/text-match.js';
import { engine } from '../engine.js';
import { AddressBook } from '../inspect/addresses.js';
import type { Address } from '../protocol.js';

/** What a person points at, to assert or to extract it. This keeps no state, so any bundle may import it. */

export interface PointedElement extends Address {
  label: string;
  /** Its text, or the value of a field. */
  text: string;
  isField: boolean;
  byPosition: boolean;
}

/** What is extracted will read otherwise next time, so its address does not go by its text. */
export function addressOfPointed(element: Element, use: 'assert' | 'extract'): PointedElement | undefined {
  engine.refresh(true);
  const book = new AddressBook();
  const value = engine.shownValue(element)?.text;
  const text = element.matches('[type="password"]') ? '' : (value ?? fold(engine.shownText(element)));
  for (const address of book.addressesOf(element)) {
    if (use === 'extract' && value === undefined && /(^|>> )(\w+:)?text\([^>]*$/.test(address.selector)) continue;
    const byPosition = / >> nth=\d+$/.test(address.selector);
    return { ...address, label: book.nameOf(element), text, isField: value !== undefined, byPosition };
  }
  return undefined;
}
