// The text that a code editor shows, without its line numbers.

import { ancestryOf, childNodesOf } from '../dom/tree.js';
import { boxOfText } from '../dom/visibility.js';

interface Line {
  block: Element;
  text: string;
  box: DOMRect;
}

function textsIn(element: Element): Text[] {
  if (element.matches('textarea, style, script') || !element.checkVisibility({ checkVisibilityCSS: true })) return [];
  return [...childNodesOf(element)].flatMap((node) =>
    node instanceof Element ? textsIn(node) : node instanceof Text ? node : [],
  );
}

function linesIn(face: Element): Line[] {
  const lines = new Map<Element, Line>();
  const { left, right } = face.getBoundingClientRect();
  for (const node of textsIn(face)) {
    const block = ancestryOf(node.parentElement ?? face).find(
      (element) => !getComputedStyle(element).display.startsWith('inline'),
    );
    if (!block || boxOfText(node).height === 0) continue;
    const line = lines.get(block) ?? { block, text: '', box: block.getBoundingClientRect() };
    line.text += node.data.replaceAll('\u00a0', ' ').replace(/[\u200b\u200c]/g, '');
    lines.set(block, line);
  }
  const isLineNumber = ({ text, box }: Line): boolean =>
    /^[\d\s]*$/.test(text) && box.right < left + (right - left) / 3;
  const code = [...lines.values()].filter((line) => !isLineNumber(line));
  // Some editors repeat the first line of a scope over the lines that have scrolled under it.
  const liesOver = ({ box }: Line, at: number): boolean =>
    code.slice(0, at).some((under) => Math.min(under.box.bottom, box.bottom) - Math.max(under.box.top, box.top) > 2);
  return code.filter((line, at) => !liesOver(line, at)).sort((a, b) => a.box.top - b.box.top);
}

/** Whether the editor keeps room beyond this outermost line, out of view, for lines that it has not drawn. */
function goesOn(line: Line | undefined, face: Element, side: 'top' | 'bottom'): boolean {
  const boxes = line ? ancestryOf(line.block).map((node) => node.getBoundingClientRect()) : [];
  const room = line && boxes.find(({ height }) => height > 1.5 * line.box.height);
  if (!line || !room) return false;
  const beyond = (outer: DOMRect): number => (outer[side] - line.box[side]) * (side === 'top' ? -1 : 1);
  return beyond(face.getBoundingClientRect()) < 2 && beyond(room) > line.box.height / 2;
}

/**
 * Of a long text, an editor draws only the lines in view, and a line of "…" stands for the rest. An empty line shows as
 * a gap between two others.
 */
export function editorText(input: HTMLElement, face: Element): string {
  // A transparent text area that lies over the coloured text holds all of it.
  if (input instanceof HTMLTextAreaElement && input.clientWidth > face.clientWidth / 2) return input.value;
  const lines = linesIn(face);
  const height = Math.min(...lines.map(({ box }) => box.height));
  const drawn = lines
    .map(({ text, box }, at) => {
      const above = lines[at - 1]?.box.bottom;
      return above === undefined ? text : '\n'.repeat(1 + Math.max(0, Math.round((box.top - above) / height))) + text;
    })
    .join('');
  return (goesOn(lines[0], face, 'top') ? '…\n' : '') + drawn + (goesOn(lines.at(-1), face, 'bottom') ? '\n…' : '');
}
