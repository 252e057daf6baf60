import { z } from 'zod';

/** A node of the Atlassian Document Format, in which Jira's API holds all rich text. */
interface DocumentNode {
  type: string;
  text?: string;
  attrs?: Record<string, unknown>;
  marks?: DocumentNode[];
  content?: DocumentNode[];
}

const DocumentNode: z.ZodType<DocumentNode> = z.lazy(() =>
  z.object({
    type: z.string(),
    text: z.string().optional(),
    attrs: z.record(z.string(), z.unknown()).optional(),
    marks: z.array(DocumentNode).optional(),
    content: z.array(DocumentNode).optional(),
  }),
);

/** A rich text field, read as plain text with Markdown's marks for lists, headings, links and code. */
export const RichText = z
  .union([z.string(), DocumentNode])
  .nullish()
  .transform((value) => (typeof value === 'string' ? value : value ? render(value) : ''));

/** Plain text as a document. Nothing in it becomes markup or a mention. */
export function toDocument(text: string): DocumentNode & { version: 1 } {
  const paragraphs = text.replace(/\r\n?/g, '\n').split('\n\n');
  const content = paragraphs.map((paragraph) => ({
    type: 'paragraph',
    // Jira rejects a text node that is empty.
    content: paragraph
      .split(/(\n)/)
      .filter((part) => part !== '')
      .map((part) => (part === '\n' ? { type: 'hardBreak' } : { type: 'text', text: part })),
  }));
  return { type: 'doc', version: 1, content };
}

function render(node: DocumentNode): string {
  const { attrs = {} } = node;
  const parts = (node.content ?? []).map(render);
  switch (node.type) {
    case 'text':
      return renderText(node);
    case 'hardBreak':
      return '\n';
    case 'paragraph':
    case 'decisionItem':
      return parts.join('');
    case 'heading':
      return `${'#'.repeat(Math.min(Number(attrs.level) || 1, 6))} ${parts.join('')}`;
    case 'codeBlock':
      return `\`\`\`${attrs.language ?? ''}\n${parts.join('')}\n\`\`\``;
    case 'blockquote':
      return parts.join('\n\n').replace(/^/gm, '> ');
    case 'bulletList':
    case 'taskList':
    case 'decisionList':
      return parts.map((part) => listItem('- ', part)).join('\n');
    case 'orderedList':
      return parts.map((part, index) => listItem(`${Number(attrs.order ?? 1) + index}. `, part)).join('\n');
    case 'taskItem':
      return `[${attrs.state === 'DONE' ? 'x' : ' '}] ${parts.join('')}`;
    case 'listItem':
    case 'table':
      return parts.join('\n');
    case 'tableRow':
      return `| ${parts.map((cell) => cell.replace(/\n+/g, ' ')).join(' | ')} |`;
    case 'rule':
      return '---';
    case 'media':
    case 'mediaInline':
      return attrs.alt ? `[attachment: ${attrs.alt}]` : '[attachment]';
    case 'date':
      return new Date(Number(attrs.timestamp)).toJSON()?.slice(0, 10) ?? '';
    default: {
      // Mentions, emoji, statuses, cards and expands keep their words in an attribute.
      const label = attrs.text ?? attrs.shortName ?? attrs.url ?? attrs.title;
      return (label ? [label, ...parts] : parts).join('\n\n');
    }
  }
}

function renderText({ text = '', marks = [] }: DocumentNode): string {
  const has = (type: string) => marks.find((mark) => mark.type === type);
  const href = has('link')?.attrs?.href;
  const shown = has('code') ? `\`${text}\`` : has('strike') ? `~~${text}~~` : text;
  return href && href !== text ? `[${shown}](${href})` : shown;
}

function listItem(marker: string, text: string): string {
  return marker + text.replaceAll('\n', `\n${' '.repeat(marker.length)}`);
}
