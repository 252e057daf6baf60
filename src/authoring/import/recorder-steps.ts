// Folds the Recorder's clicks, changes and keys into the steps that say what the person meant.

import { InputError } from '../../core/errors.js';
import { parseKeyChord } from '../../core/keys.js';
import type { IntentStep } from '../intent.js';
import type { RecorderStep } from './recorder-file.js';
import { elementOf, isSecretField, labelOfField, type RecordedElement, selectorOf } from './recorder-selectors.js';

interface Intent {
  intent: Omit<IntentStep, 'id' | 'gestureIds' | 'startMs' | 'timeMs'>;
  element?: RecordedElement;
}

type Outcome =
  | Intent
  | { awaited: { selector: string; context?: string; label: string; byPosition: boolean }; isHidden: boolean }
  /** Why the step cannot be carried over. */
  | { why: string };

/** `number` counts the file's steps from 1. */
export type Folded = { number: number; type: string } & Outcome;

const NO_SELECTOR = 'none of its selectors can be written in a workflow';
const MODIFIERS = new Set(['Alt', 'Control', 'Meta', 'Shift']);
const SILENT_KEYS = /^(AltGraph|CapsLock|NumLock|Dead|Process|Unidentified|Tab)$/;
const EDITING_KEYS = /^(.|Backspace|Delete|Home|End|Arrow(Left|Right))$/su;
const DROPDOWN_ROLES = /^(combobox|listbox)$/;
/** A run sets the window's size and scrolls by itself. */
const NEEDLESS = new Set(['setViewport', 'scroll', 'keyUp']);
const UNSUPPORTED = new Map([
  ['waitForExpression', 'a workflow runs no JavaScript'],
  ['customStep', 'only the extension that made it knows what it does'],
  ['emulateNetworkConditions', 'a workflow cannot slow the network down'],
  ['close', 'a workflow cannot close a tab'],
]);

export function foldSteps(steps: RecorderStep[]): Folded[] {
  const folder = new StepFolder(steps);
  for (const [index, step] of steps.entries()) folder.add(step, index);
  return folder.folded;
}

class StepFolder {
  readonly folded: Folded[] = [];
  readonly #held = new Set<string>();

  constructor(private readonly steps: RecorderStep[]) {}

  add(step: RecorderStep, index: number): void {
    if (step.type === 'keyUp') this.#held.delete(step.key ?? '');
    // The release of a key is not recorded if the page has gone by then.
    else if (step.type !== 'keyDown') this.#held.clear();
    const outcome = NEEDLESS.has(step.type) ? undefined : this.#outcomeOf(step, index);
    if (outcome) this.folded.push({ number: index + 1, type: step.type, ...outcome });
  }

  get #last() {
    const last = this.folded.at(-1);
    return last && 'intent' in last ? last : undefined;
  }

  #outcomeOf(step: RecorderStep, index: number): Outcome | undefined {
    const element = elementOf(step.selectors ?? []);
    switch (step.type) {
      case 'navigate':
        return this.#navigate(step.url ?? '');
      case 'click':
      case 'doubleClick':
        return this.#click(step, element);
      case 'hover':
        return aimed(element, { action: 'hover' });
      case 'change':
        return this.#change(step.value ?? '', element);
      case 'keyDown':
        return this.#key(step.key ?? '', index);
      case 'waitForElement':
        return awaited(step, element);
      default:
        return { why: UNSUPPORTED.get(step.type) ?? 'catwalk does not know this type of step' };
    }
  }

  #navigate(url: string): Outcome | undefined {
    if (/^https?:\/\//i.test(url) && URL.canParse(url)) return { intent: { action: 'navigate', url } };
    const isBlankStart = this.folded.length === 0 && /^(chrome|about|edge):/.test(url);
    return isBlankStart ? undefined : { why: 'only http and https addresses can be opened' };
  }

  #click({ type, button = 'primary' }: RecorderStep, element: RecordedElement): Outcome | undefined {
    if (button === 'secondary') return aimed(element, { action: 'click', button: 'right' });
    if (button !== 'primary') return { why: 'a workflow clicks only with the left or the right button' };
    const last = this.#last;
    const isAgain = isSame(last?.element, element);
    // Chrome reports a choice in a native dropdown as a click on it too.
    if (isAgain && /^(fill|select)$/.test(last?.intent.action ?? '')) return undefined;
    const clicked = last?.intent.action === 'click' && !last.intent.button ? last.element : undefined;
    if (type === 'doubleClick') {
      if (clicked && isAgain) this.folded.pop();
      return aimed(element, { action: 'click', count: 2 });
    }
    // A click on a label is passed on to its input, and a second one would turn a checkbox back.
    if (clicked && isLabelOf(clicked, element)) return undefined;
    const option = element.name || element.text;
    if (option && clicked && isChoice(clicked, element)) {
      this.folded.pop();
      return aimed(clicked, { action: 'select', value: option }, 'listbox');
    }
    return aimed(element, { action: 'click' });
  }

  #change(value: string, element: RecordedElement): Outcome {
    let isDropdown = element.tag === 'select' || (DROPDOWN_ROLES.test(element.role ?? '') && element.tag !== 'input');
    for (let last = this.#last; last && leadsTo(last, element); last = this.#last) {
      // A text box's selectors are taken before the typing, and a native dropdown's after the choice.
      const wasOther =
        last.intent.action === 'click' && last.element?.text !== undefined && last.element.text !== value;
      isDropdown ||= !element.tag && wasOther && element.text === value && isSame(last.element, element);
      this.folded.pop();
    }
    const file = /^C:\\fakepath\\(.+)/.exec(value)?.[1];
    if (file) return aimed({ ...element, aria: [], name: '' }, { action: 'upload', values: [file] }, 'button');
    if (isDropdown) return aimed(element, { action: 'select', value }, 'listbox');
    const role = element.role === 'spinbutton' ? 'spinbutton' : 'textbox';
    return aimed(element, { action: 'fill', value, isSecret: isSecretField(element) }, role);
  }

  #key(key: string, index: number): Outcome | undefined {
    if (MODIFIERS.has(key)) this.#held.add(key);
    if (MODIFIERS.has(key) || SILENT_KEYS.test(key)) return undefined;
    const isCommand = this.#held.has('Control') || this.#held.has('Meta');
    const next = this.steps.slice(index + 1).find(({ type }) => !/^key(Up|Down)$/.test(type));
    const followsTyping = this.#last?.intent.action === 'fill';
    const isTyping = EDITING_KEYS.test(key) && (!isCommand || /^([acvxyz]|..+)$/i.test(key));
    // A change has the field's whole value. Its keys must not be written, since they may spell a password.
    if (isTyping && key !== ' ' && (followsTyping || next?.type === 'change')) return undefined;
    if (key === ' ' && followsTyping && !this.#hasTabbed(index)) return undefined;
    if (/^( |Enter)$/.test(key) && this.#hasTabbed(index)) return { why: 'the file does not say what Tab had reached' };
    if (isTyping && !isCommand && /^\S$/u.test(key)) return { why: 'it types a character into no recorded field' };
    const chord = [...this.#held, key === ' ' ? 'Space' : key].join('+');
    return isKey(chord) ? { intent: { action: 'key-press', key: chord } } : { why: 'a workflow cannot press this key' };
  }

  /** Whether Tab has moved the focus since the last step that named an element. */
  #hasTabbed(index: number): boolean {
    const earlier = this.steps.slice(0, index);
    return earlier.slice(earlier.findLastIndex(({ selectors }) => selectors) + 1).some(({ key }) => key === 'Tab');
  }
}

function aimed(element: RecordedElement, fields: Intent['intent'], fieldRole?: string): Outcome {
  const address = selectorOf(element, fieldRole);
  if (!address) return { why: NO_SELECTOR };
  const label = fieldRole ? labelOfField(element) : element.name || element.text;
  const role = fieldRole ?? element.role ?? 'element';
  return { intent: { ...fields, ...address, label: label ?? '', role }, element };
}

function awaited(step: RecorderStep, element: RecordedElement): Outcome {
  const { operator = '>=', count = 1, visible = true, properties, attributes } = step;
  if (Object.keys({ ...properties, ...attributes }).length > 0)
    return { why: "a workflow cannot check an element's properties or attributes" };
  const isNone = count === 0 && operator !== '>=' && visible;
  if (!isNone && (count !== 1 || operator === '<=')) return { why: 'a workflow cannot count elements' };
  const address = selectorOf(element);
  if (!address) return { why: NO_SELECTOR };
  const label = element.name || (element.text ?? '');
  return { awaited: { byPosition: false, ...address, label }, isHidden: isNone || !visible };
}

/** A field's text changes as it is typed into, so that is not compared. */
function isSame(a: RecordedElement | undefined, b: RecordedElement): boolean {
  if (!a) return false;
  if (a.code.length > 0 && b.code.length > 0) return a.code.some((source) => b.code.includes(source));
  return a.aria.length > 0 ? JSON.stringify(a.aria) === JSON.stringify(b.aria) : !!a.text && a.text === b.text;
}

/** The file seldom gives roles. An input that shows a value, and is clicked but not typed into, is a dropdown too. */
function isChoice(opener: RecordedElement, option: RecordedElement): boolean {
  const hasRole = DROPDOWN_ROLES.test(opener.role ?? '');
  if (option.role) return option.role === 'option' && (hasRole || opener.tag === 'input');
  const showsValue = opener.tag === 'input' && !opener.role && opener.text !== undefined && opener.text !== opener.name;
  return (hasRole || showsValue) && option.name !== '' && /^(li|div|span|[\w-]*option)$/.test(option.tag ?? '');
}

function isLabelOf(label: RecordedElement, field: RecordedElement): boolean {
  const isInput = field.tag === 'input' || /^(checkbox|radio|switch)$/.test(field.role ?? '');
  const hasItsName = label.text !== undefined && label.name === '' && field.name.startsWith(label.text);
  if (label.role || isSame(label, field)) return false;
  return hasItsName ? isInput || (!field.tag && !field.text) : isInput && label.tag === 'label' && !field.name;
}

/** A click that only gave the field the focus, or an earlier value that the change replaces. */
function leadsTo({ intent, element }: Intent, field: RecordedElement): boolean {
  if (!element || intent.button || intent.action === 'hover') return false;
  return isSame(element, field) || (intent.action === 'click' && isLabelOf(element, field));
}

function isKey(chord: string): boolean {
  try {
    return parseKeyChord(chord) !== undefined;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
