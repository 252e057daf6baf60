import { isRecord } from '../../core/data-path.js';

/** A tool's content blocks as text, so that a result reads the same whichever agent got it. */
export function textOfContent(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOfContent).join('\n');
  if (!isRecord(content)) return '';
  // Cursor nests it: {text: {text}}.
  return 'text' in content ? textOfContent(content.text) : `[${content.type ?? Object.keys(content)[0]}]`;
}
