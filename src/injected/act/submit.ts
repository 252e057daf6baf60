// A submit that the page stops by itself, with the browser's own validation or by marking a field as invalid.

import { onMutations } from '../activity/activity.js';
import { shownText } from '../dom/page-text.js';
import { FIELDS } from '../dom/roles.js';
import { closest, focusedElement, referencedBy } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, listOf, quote } from '../find/describe.js';
import type { StoppedSubmit } from '../protocol.js';

const SUBMIT_WORDS = /^\W*(save|apply|create|add|submit|ok|confirm|next|continue|update|done|finish|send)\b/i;

/** The last click or key. `blurred` may turn invalid just by losing the focus to it. */
let press: { isSubmit: boolean; blurred?: Element | null; invalid: Set<Element> } | undefined;

function isFormsSubmit(element: Element): boolean {
  const control = closest(element, 'button, input') as HTMLButtonElement | undefined;
  return control?.form instanceof HTMLFormElement && /^(submit|image)$/.test(control.type);
}

/** `element` is what a click is about to reach. A key, which has none, counts as a submit. */
export function notePress(element: Element | undefined): void {
  const isCertain = !element || isFormsSubmit(element);
  const isSubmit = isCertain || SUBMIT_WORDS.test(shownText(element) || (element.ariaLabel ?? ''));
  press = { isSubmit, blurred: isCertain ? null : focusedElement(), invalid: new Set() };
}

export function forgetPress(): void {
  press = undefined;
}

export function installSubmitWatch(): void {
  addEventListener('invalid', ({ target }) => target instanceof Element && press?.invalid.add(target), true);
  onMutations((records) => {
    for (const { target, attributeName, oldValue } of press ? records : []) {
      const isFreshMark =
        attributeName === 'aria-invalid' && oldValue !== 'true' && (target as Element).ariaInvalid === 'true';
      if (isFreshMark) press?.invalid.add(target as Element);
    }
  });
}

function isStillInvalid(field: Element): boolean {
  return field.isConnected && (field.ariaInvalid === 'true' || (field.matches(FIELDS) && field.matches(':invalid')));
}

function complaintOf(field: Element): string {
  const messages = ['aria-errormessage', 'aria-describedby'].flatMap((name) => referencedBy(field, name));
  const words = messages.filter(isRendered).map(shownText).join(' ') || (field as HTMLInputElement).validationMessage;
  return `${describe(field)} ${words ? `says ${quote(words)}` : 'is marked as invalid'}`;
}

/** The fields that the last click or key has left invalid. */
export function findStoppedSubmit(): StoppedSubmit | undefined {
  const fields = [...(press?.invalid ?? [])].filter(isStillInvalid);
  if (!press || fields.length === 0) return undefined;
  const { isSubmit, blurred } = press;
  return { found: listOf(fields.map(complaintOf)), isCertain: isSubmit && fields.some((field) => field !== blurred) };
}
