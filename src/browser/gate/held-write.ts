import { isSecretName, MASK } from '../../core/secrets.js';
import { parseBody, parseJson } from '../proof/content.js';
import type { Exchange } from '../proof/log.js';

/** A write that a check stopped in the browser. */
export interface HeldWrite {
  stepId: string;
  /** `WS` for a WebSocket message. */
  method: string;
  path: string;
  /** Absent where the address has none. */
  query?: string;
  /** As the page sent it, except that a multipart form is given as JSON. Null where it could not be read. */
  body: string | null;
}

/** The page adds secrets of its own, which the run does not know by their values. */
function isSecretField(name: string): boolean {
  return isSecretName(name) || /csrf|xsrf/i.test(name);
}

function maskJson(data: unknown): string {
  const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';
  return JSON.stringify(data, (key, value) => (isSecretField(key) && [value].flat().some(isText) ? MASK : value));
}

function maskForm(form: string): string {
  return form.replace(/([^=&]+)=[^&]+/g, (field, name) => (isSecretField(name) ? `${name}=${MASK}` : field));
}

function maskBody(body: string): string {
  const json = parseJson(body);
  // Written anew only if it must be, since that rounds large numbers.
  if (json !== undefined) return maskJson(json) === JSON.stringify(json) ? body : maskJson(json);
  return /^--\S+\r\n/.test(body) ? maskJson(parseBody(body)) : maskForm(body);
}

export function heldWriteOf({ method, path, search, body }: Exchange, stepId: string): HeldWrite {
  const query = search && maskForm(search.slice(1));
  return { stepId, method, path, ...(query && { query }), body: body === undefined ? null : maskBody(body) };
}
