import { collapse } from '../../selectors/text-match.js';
import { disarm } from '../act/guard.js';
import { shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf } from '../dom/tree.js';

/**
 * A code editor keeps its own document and selection, draws only the lines in view, and adds brackets and indents to
 * what is typed. So its text goes in by a paste and is read back by a copy. Neither touches the system's clipboard.
 */

/** An element that is narrower or lower than this cannot show a text. */
const SMALLEST_PX = 12;

export interface Editor {
  /** The element that has the focus and takes the keys. */
  input: HTMLElement;
  /** The box in which the text shows. */
  face: Element;
}

function isRoomy(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= SMALLEST_PX && height >= SMALLEST_PX;
}

function hasEditContext(element: Element): boolean {
  return 'editContext' in element && Boolean(element.editContext);
}

function isEditorInput(element: Element): element is HTMLElement {
  if (hasEditContext(element)) return true;
  if (element instanceof HTMLTextAreaElement) {
    if (element.matches('[aria-hidden="true"]') || !element.checkVisibility()) return false;
    const { opacity, color } = getComputedStyle(element);
    const isClipped =
      element.parentElement?.clientHeight === 0 && getComputedStyle(element.parentElement).overflow === 'hidden';
    return !isRoomy(element) || isClipped || opacity === '0' || color === 'rgba(0, 0, 0, 0)';
  }
  if (!(element instanceof HTMLElement && element.isContentEditable)) return false;
  const { fontFamily, whiteSpace } = getComputedStyle(element);
  return (
    element.matches('[contenteditable]') && /mono|courier|consol/i.test(fontFamily) && /^(pre|break)/.test(whiteSpace)
  );
}

/** The code editor that the element is the input, the label or the wrapper of. */
export function editorOf(element: Element): Editor | undefined {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  if (control instanceof HTMLInputElement) return undefined;
  const inputs = isEditorInput(control)
    ? [control]
    : queryAll('textarea, [contenteditable], [role="textbox"]', control).filter(isEditorInput);
  const [input] = inputs;
  if (!input || inputs.length > 1) return undefined;
  const drawsText = !(input instanceof HTMLTextAreaElement) && input.textContent !== '';
  const face = ancestryOf(input)
    .slice(drawsText || input.isContentEditable ? 0 : 1)
    .find(isRoomy);
  return face && { input, face };
}

let current: (Editor & { value: string; held?: string }) | undefined;

/** Gives the check of the result, which rests on what `readEditor` last saw. */
export function beginEditor(editor: Editor, value: string): () => string | undefined {
  const edit: NonNullable<typeof current> = { ...editor, value: value.replace(/\r\n?/g, '\n') };
  current = edit;
  editor.input.focus({ preventScroll: true });
  return () => (edit.held === edit.value ? undefined : (edit.held ?? ''));
}

/** True if the editor handled the event. */
function sendClipboardEvent(input: Element, type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  return !input.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** Replaces the selection. `missed`: the keys that were to select all did not reach the editor. */
export function pasteInEditor(): 'pasted' | 'ignored' | 'missed' {
  if (disarm() === 'missed' || !current) return 'missed';
  const data = new DataTransfer();
  data.setData('text/plain', current.value);
  return current.value !== '' && sendClipboardEvent(current.input, 'paste', data) ? 'pasted' : 'ignored';
}

/** Reads the selection, which is the whole text. True if that is the value. */
export function readEditor(): boolean {
  if (!current) return false;
  const { input, face, value } = current;
  const data = new DataTransfer();
  sendClipboardEvent(input, 'copy', data);
  const copied = data.getData('text/plain').replace(/\r\n?/g, '\n');
  if (data.types.includes('text/plain')) {
    // With nothing selected, an editor copies the cursor's line and its line break.
    current.held = value === '' && copied === '\n' ? '' : copied;
  } else {
    // An editor that leaves copying to the browser has all of its text in the page.
    const isShown = (element: Element): boolean => collapse(shownText(element)) === collapse(value);
    const isHeld = input instanceof HTMLTextAreaElement && input.value === value && value !== '';
    const isDrawn = value === '' ? !/[^\d\s]/.test(shownText(face)) : [face, ...queryAll('*', face)].some(isShown);
    current.held = isHeld || isDrawn ? value : shownText(face);
  }
  return current.held === value;
}
