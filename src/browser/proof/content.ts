// What a request or an answer holds, whether it is written as JSON, as a form or as multipart.

import { isRecord } from '../../core/data-path.js';
import type { Exchange } from './log.js';

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

function grouped(entries: Iterable<[string, string]>): Record<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const [name, value] of entries) fields.set(name, [...(fields.get(name) ?? []), value]);
  return Object.fromEntries(fields);
}

/** A file's content is not captured, so its name stands for it. */
function parseMultipart(body: string, boundary: string): Record<string, string[]> {
  const parts = body.split(boundary).slice(1, -1);
  return grouped(
    parts.map((part) => {
      const [head = '', ...rest] = part.split('\r\n\r\n');
      const [name = '', file = ''] = [/ name="([^"]*)"/, /filename="([^"]*)"/].map((key) => key.exec(head)?.[1]);
      return [name, file + rest.join('\r\n\r\n').replace(/\r\n$/, '')];
    }),
  );
}

export function parseQuery(search: string): Record<string, string[]> {
  return grouped(new URLSearchParams(search));
}

/** A body as data. What has no known form stays text. */
export function parseBody(body: string): unknown {
  const boundary = /^(--\S+)\r\n/.exec(body)?.[1];
  if (boundary) return parseMultipart(body, boundary);
  return parseJson(body) ?? (/^[^\s=&]+=\S*$/.test(body) ? parseQuery(body) : body);
}

export function leavesOf(data: unknown): string[] {
  if (data === null || data === undefined) return [];
  if (typeof data === 'object') return Object.values(data).flatMap(leavesOf);
  // Forms often carry JSON inside one field.
  const inner = typeof data === 'string' && /^[[{]/.test(data) ? leavesOf(parseJson(data)) : [];
  return [String(data), ...inner];
}

/** Every whole value in its query and its body. */
export function valuesOf({ search, body = '' }: Exchange): string[] {
  return [...leavesOf(parseQuery(search)), ...leavesOf(parseBody(body))];
}

/** Whether the text is anywhere in it, in any letter case and perhaps inside a longer value. */
export function mentions(exchange: Exchange, text: string): boolean {
  const wanted = text.trim().toLowerCase();
  const places = [exchange.path, ...valuesOf(exchange)].map((place) => place.toLowerCase());
  return wanted !== '' && places.some((place) => place.includes(wanted));
}

/** The kinds of GraphQL operation in a body: `query`, `mutation` or `subscription`. None if it is not GraphQL. */
export function graphqlOperationsOf(body: string | undefined): string[] {
  const calls = [parseJson(body) ?? { query: /^\s*(query|mutation)\b/.test(body ?? '') && body }].flat();
  return calls.flatMap((call) => {
    // Over a WebSocket the call is wrapped in a message.
    const { query, operationName } = isRecord(call) ? (isRecord(call.payload) ? call.payload : call) : ({} as never);
    if (typeof query !== 'string') return calls.length > 1 ? ['mutation'] : [];
    const operations = operationsIn(query);
    const chosen = operations.filter(({ name }) => name === operationName);
    return (chosen.length > 0 ? chosen : operations).map(({ kind }) => kind);
  });
}

function withoutNested(text: string, innermost: RegExp, mark: string): string {
  const less = text.replace(innermost, mark);
  return less === text ? text : withoutNested(less, innermost, mark);
}

function operationsIn(document: string): { kind: string; name?: string }[] {
  let outline = document.replace(/"""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|#.*/g, '');
  outline = withoutNested(outline, /\([^()]*\)/g, '');
  // A saved search in a field that happens to be called `query` has other signs, or no names.
  if (!/\{\s*[\w.]/.test(outline) || /[^\w\s{}.,:@$]/.test(outline)) return [];
  outline = withoutNested(outline, /\{[^{}]*\}/g, ';');
  return outline
    .split(';')
    .slice(0, -1)
    .flatMap((head) => {
      const [kind = '', name] = head.trim().split(/\s+/);
      return /^(query|mutation|subscription|)$/.test(kind) ? [{ kind: kind || 'query', name }] : [];
    });
}
