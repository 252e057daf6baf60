import { InputError } from '../../../core/errors.js';

/** A serialized graph as it was written, comments included. */
export interface StoredGraph {
  format: 'json' | 'yaml';
  text: string;
}

/** Serialized graphs by name. */
export interface GraphStore {
  /** For messages. */
  readonly place: string;
  names(): Promise<string[]>;
  /** `origin` names it in messages. */
  get(name: string): Promise<(StoredGraph & { origin: string }) | undefined>;
  put(name: string, graph: StoredGraph): Promise<void>;
  close(): void;
}

export function isGraphName(name: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,79}$/u.test(name);
}

export function checkGraphName(name: string): void {
  if (isGraphName(name)) return;
  const message = `"${name}" cannot name a stored graph: use up to 80 letters, digits, "_", "-" and ".".`;
  throw new InputError('invalid_graph_name', message);
}
