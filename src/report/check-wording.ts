// What a check found, in the words that every report and answer uses.

import type { HeldWrite } from '../browser/gate/held-write.js';
import { parseBody } from '../browser/proof/content.js';
import { clip } from '../core/clip.js';
import type { CheckFindings } from '../runner/types.js';

const MOST_FIELDS = 12;
const MOST_NAMED = 8;
const LONGEST_FIELD = 120;

export function requestLineOf({ method, path, query }: HeldWrite): string {
  return `${method} ${path}${query ? `?${query}` : ''}`;
}

/** Each value that is not empty, such as `spec.port: 443`. */
function fieldsOf(data: unknown, path = ''): string[] {
  if (data === null || data === '') return [];
  if (typeof data !== 'object') return [clip(path ? `${path}: ${data}` : String(data), LONGEST_FIELD)];
  if (Array.isArray(data) && data.every((item) => typeof item !== 'object')) return fieldsOf(data.join(', '), path);
  return Object.entries(data ?? {}).flatMap(([key, value]) => fieldsOf(value, path ? `${path}.${key}` : key));
}

function atMost(most: number, items: string[]): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

/** No lines for a run that was no check. */
export function describeCheck({
  held = [],
  unknown = [],
  notTried = [],
  dropped = [],
}: Partial<CheckFindings>): string[] {
  const listed = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`${label}: ${atMost(MOST_NAMED, items).join(', ')}`] : [];
  return [
    ...held.flatMap((write) => [
      `Held at step ${write.stepId}: ${requestLineOf(write)}`,
      ...atMost(MOST_FIELDS, fieldsOf(parseBody(write.body ?? ''))).map((field) => `  ${field}`),
    ]),
    ...unknown.map(({ stepId, needs }) => `Unknown until applied: step ${stepId} needs "${needs}"`),
    ...listed('Not tried', notTried),
    ...listed('Dropped as background traffic', dropped),
  ];
}
