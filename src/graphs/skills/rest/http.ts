import { codeOf, messageOf } from '../../../core/errors.js';

/** A service's answer. `body` is undefined when it was not JSON. */
export interface Reply {
  status: number;
  headers: Headers;
  body: unknown;
}

/** Every kind but `uncertain` means that the service surely did not carry the request out. */
export interface Failure {
  kind: 'credentials' | 'rate-limit' | 'refused' | 'uncertain';
  detail: string;
  /** How long the service asked us to wait. */
  waitMs?: number;
  /** Another try of a read may well succeed. */
  transient?: boolean;
}

/** What the status alone says. `explanation` is the service's own account of the error. */
export function failureByStatus({ status, headers }: Reply, explanation?: string): Failure | undefined {
  if (status >= 200 && status < 300) return undefined;
  const detail = explanation ? `HTTP ${status}: ${explanation}` : `HTTP ${status}`;
  if (status === 401) return { kind: 'credentials', detail };
  if (status === 429) return { kind: 'rate-limit', detail, waitMs: retryAfterMs(headers) };
  if (status >= 400 && status < 500) return { kind: 'refused', detail };
  return { kind: 'uncertain', detail, waitMs: retryAfterMs(headers), transient: status >= 500 };
}

/** `Retry-After` holds seconds or a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  return /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : msUntil(Date.parse(value), headers);
}

/** Measured on the service's clock where it tells the time, since ours may differ. */
export function msUntil(timeMs: number, headers: Headers): number | undefined {
  if (Number.isNaN(timeMs)) return undefined;
  return Math.max(0, timeMs - (Date.parse(headers.get('date') ?? '') || Date.now()));
}

const TIMEOUT_MS = 30_000;
const MAX_BODY_BYTES = 20_000_000;
const MAX_REDIRECTS = 3;
/** These arise while connecting, before any part of the request is sent. */
const NOT_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY/;

export interface RestRequest {
  url: URL;
  headers: Record<string, string>;
  /** JSON. A request with a body is a POST, and a write. */
  body?: string;
}

/** Sends the request once. Redirects are followed only within its origin, since it carries a token. */
export async function send(request: RestRequest, signal: AbortSignal): Promise<Reply | Failure> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return await follow(request, AbortSignal.any([signal, timeout]), MAX_REDIRECTS);
  } catch (error) {
    if (signal.aborted) return { kind: 'uncertain', detail: 'the call was cancelled' };
    if (timeout.aborted) return { kind: 'uncertain', detail: `no answer within ${TIMEOUT_MS / 1000} s` };
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const code = codeOf(cause) ?? '';
    if (NOT_SENT.test(code)) return { kind: 'refused', detail: `cannot connect to ${request.url.origin} (${code})` };
    return { kind: 'uncertain', detail: `the connection failed (${messageOf(cause)})`, transient: true };
  }
}

async function follow(request: RestRequest, signal: AbortSignal, redirectsLeft: number): Promise<Reply | Failure> {
  const { url, headers, body } = request;
  const response = await fetch(url, { method: body ? 'POST' : 'GET', headers, body, signal, redirect: 'manual' });
  const location = response.headers.get('location');
  if (location === null || response.status < 300 || response.status >= 400) return read(response);

  await response.body?.cancel();
  const target = new URL(location, url);
  // Only 307 and 308 promise that a write was not carried out.
  const kind = !body || response.status === 307 || response.status === 308 ? 'refused' : 'uncertain';
  if (target.origin !== url.origin) {
    return { kind, detail: `redirected to another origin, ${target.origin}, to which the token is not sent` };
  }
  if (kind === 'uncertain') return { kind, detail: `HTTP ${response.status}, a redirect` };
  if (redirectsLeft === 0) return { kind, detail: 'too many redirects' };
  return follow({ ...request, url: target }, signal, redirectsLeft - 1);
}

async function read({ status, headers, body }: Response): Promise<Reply | Failure> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return { kind: 'uncertain', detail: `an answer of over ${MAX_BODY_BYTES / 1e6} MB` };
    chunks.push(chunk);
  }
  try {
    return { status, headers, body: JSON.parse(new TextDecoder().decode(Buffer.concat(chunks))) };
  } catch {
    return { status, headers, body: undefined };
  }
}
