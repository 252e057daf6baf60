import type { SourceLocation } from './location.js';

/** The keys and indexes that lead to a value, such as `['steps', 2, 'selector']`. */
export type DataPath = readonly (string | number)[];

/** Where a value, or its key, was written. A path that leads nowhere gives the place of its nearest ancestor. */
export type Locate = (path: DataPath, part?: 'key' | 'value') => SourceLocation;

/** `steps[2].selector` */
export function formatPath(path: DataPath): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`)).join('');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value that the text holds, or undefined where it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
