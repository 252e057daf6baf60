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
