import { shownText } from '../dom/page-text.js';

export function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) return element.value;
  return element instanceof HTMLElement && element.isContentEditable ? shownText(element) : undefined;
}
