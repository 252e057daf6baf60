import { isSecretLabel } from '../../../core/secret-names.js';
import { quoteText } from '../../../selectors/quote.js';
import { fold } from '../../../selectors/text-match.js';
import { closest } from '../../dom/tree.js';
import { engine } from '../engine.js';
import { AddressBook } from '../inspect/addresses.js';
import { actionFor, isConcealed, textOf } from '../inspect/controls.js';
import { rowNamesOf } from '../inspect/places.js';
import type { Address } from '../protocol.js';
import { newId, otherAddresses } from './outbox.js';
import type { GestureTarget } from './protocol.js';

/** Names the element of a gesture by an address that the engine confirms, and that will hold with other values. */

const MOST_ADDRESSES = 8;
const OWN_WORDS = /(?:\[name=|text\()(['"])((?:\\.|(?!\1).)*)\1[\])](?: >> nth=\d+)?$/;

const keys = new WeakMap<Element, string>();
/** A password stays one after "Show password" has made it a text field. */
const concealed = new WeakSet<Element>();

function keyOf(element: Element): string {
  const key = keys.get(element) ?? newId();
  keys.set(element, key);
  return key;
}

/** The radio buttons of one group are one control. */
function groupOf(element: Element): Element {
  if (engine.roleOf(element) !== 'radio') return element;
  const { name, form } = element as HTMLInputElement;
  const isSibling = (other: Element): boolean =>
    other instanceof HTMLInputElement && other.name === name && other.form === form;
  return (
    (name && engine.queryAll('[type="radio"]').find(isSibling)) || closest(element, '[role="radiogroup"]') || element
  );
}

export function noteConcealed(): void {
  for (const field of engine.queryAll('input[type="password"]')) concealed.add(field);
}

const ownWordsOf = ({ selector }: Address): string | undefined =>
  OWN_WORDS.exec(selector)?.[2]?.replace(/\\(.)/g, '$1');

/** Whether an address goes by what the control shows now, which the step is about to change. */
function valueTest(element: Element): (address: Address) => boolean {
  const isToggle = engine.isChecked(element) !== undefined;
  const shown = isToggle ? [] : (engine.shownValue(element)?.items ?? [engine.shownText(element)]);
  const values = shown.map(fold).filter(Boolean);
  const labels = (engine.labelsByField().get(element) ?? []).map((label) => fold(engine.shownText(label)));
  const captions = [...labels, element.ariaLabel].filter((text) => !values.includes(text ?? ''));
  return (address) => {
    const words = ownWordsOf(address) ?? '';
    if (isToggle) return engine.roleOf(element) === 'switch' && /^(on|off|yes|no|(en|dis)abled)$/i.test(words);
    if (labels.includes(words)) return false;
    const isIn = (value: string): boolean =>
      (!captions.includes(words) && ` ${words} `.includes(` ${value} `)) ||
      address.selector.includes(quoteText(value)) ||
      address.context === `${value} section`;
    return values.some(isIn) || /(^|[ :])text\([^>]*$/.test(address.selector.replace('has-text', ''));
  };
}

/** Call it before the page reacts. `use` is `value` for a step that sets what the control holds. */
export function targetOf(element: Element, use: 'press' | 'value'): GestureTarget | undefined {
  const book = new AddressBook();
  const goesByValue = use === 'value' ? valueTest(element) : () => false;
  const hasFrames = window !== top || engine.queryAll('iframe, frame').length > 0;
  const addresses: Address[] = [];
  for (const address of book.addressesOf(element)) {
    if (!goesByValue(address)) addresses.push(address);
    if (addresses.length >= (hasFrames ? MOST_ADDRESSES : 1)) break;
  }
  const [address, ...others] = addresses;
  if (!address) return undefined;
  const name = book.nameOf(element);
  const caption = address.context?.replace(/ (section|table( row)?)$/, '');
  const isNamedByValue = use === 'value' && name === textOf(element) && engine.isChecked(element) === undefined;
  const label = use === 'value' ? (isNamedByValue || !name ? (ownWordsOf(address) ?? caption ?? '') : name) : name;
  // A dropdown may claim to be a password, only to keep the browser's autofill away.
  const isField = use === 'value' && engine.isEditable(element) && actionFor(element) !== 'select';
  const target: GestureTarget = {
    ...address,
    key: keyOf(groupOf(element)),
    role: engine.roleOf(element) ?? element.localName,
    label,
    row: rowNamesOf(element).find((row) => /^row:/.test(address.selector) && address.selector.includes(quoteText(row))),
    byPosition: / >> nth=\d+$/.test(address.selector) || undefined,
    isSecret: (isField && (concealed.has(element) || isConcealed(element) || isSecretLabel(label))) || undefined,
  };
  if (hasFrames) otherAddresses.set(target, others);
  return target;
}
