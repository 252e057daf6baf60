// When two requests are the same one: a write that the page tries again, or a poll.

import { isRecord } from '../../core/data-path.js';
import { leavesOf, parseBody, parseQuery, valuesOf } from './content.js';
import type { Exchange } from './log.js';
import { verdictOf } from './verdicts.js';

/** Fields that belong to the transport, which a page renews when it sends a request again. */
const TRANSPORT =
  /csrf|xsrf|^(_|_token|authenticity_token|__RequestVerificationToken|_?(wp)?nonce|(request|correlation|trace)[-_]?id|idempotency[-_]?key|clientMutationId)$/i;
/** These are the transport's only at the top. Further in, they may be the user's own data. */
const OUTER_TRANSPORT = /^(attempt|timestamp)$/i;
const VERSION = /^_*((resource|lock|row|object)_?version|version|v|rev(ision)?|etag)$/i;
const CONFLICTS = [409, 412];
const MOMENTS = /\b1\d{9}(\d{3})?(\.\d+)?\b|\d{4}-\d\d-\d\dT[\d:.]+Z?/g;

function without(data: unknown, isLeftOut: (key: string) => boolean, isTop = true): unknown {
  if (Array.isArray(data)) return data.map((item) => without(item, isLeftOut, isTop));
  if (!isRecord(data)) return data;
  // In a remote call, `id` numbers the call. Anywhere else it names an object.
  const isCall = 'jsonrpc' in data || ('method' in data && 'params' in data);
  const kept = Object.keys(data).filter(
    (key) => !isLeftOut(key) && !(isCall && key === 'id') && !(isTop && OUTER_TRANSPORT.test(key)),
  );
  return Object.fromEntries(kept.sort().map((key) => [key, without(data[key], isLeftOut, false)]));
}

export function addressOf({ method, origin, path }: Exchange): string {
  return `${method} ${origin}${path}`;
}

/** Undefined where the body was not captured: that equals nothing. */
function contentOf(exchange: Exchange, { ignoresVersion = false, ignoresQuery = false } = {}): string | undefined {
  if (exchange.body === undefined) return undefined;
  const isLeftOut = (key: string): boolean => TRANSPORT.test(key) || (ignoresVersion && VERSION.test(key));
  const content = without([!ignoresQuery && parseQuery(exchange.search), parseBody(exchange.body)], isLeftOut);
  return `${addressOf(exchange)} ${JSON.stringify(content)}`;
}

/** The values that say what is written, without those of the transport and the object's version. */
export function ownValuesOf({ search, body = '' }: Exchange): string[] {
  return leavesOf(without([parseQuery(search), parseBody(body)], (key) => TRANSPORT.test(key) || VERSION.test(key)));
}

export function isRepeatOf(write: Exchange, later: Exchange): boolean {
  if (addressOf(write) !== addressOf(later)) return false;
  const leeway = {
    ignoresVersion: CONFLICTS.includes(write.status ?? 0),
    // A 401 is about the session, which some pages name in the query. The body must then say what is written.
    ignoresQuery: write.status === 401 && valuesOf({ ...write, search: '' }).some(Boolean),
  };
  const content = contentOf(write, leeway);
  return content !== undefined && content === contentOf(later, leeway);
}

/** What stays the same from one heartbeat to the next. */
export function signatureOf(exchange: Exchange): string | undefined {
  return contentOf(exchange)?.replace(MOMENTS, 'TIME');
}

export function hasFailed(write: Exchange): boolean {
  const verdict = verdictOf(write);
  return verdict === 'refused' || (verdict === 'unanswered' && write.isOver);
}

/** Whether the page sent it again, and the console accepted it then. */
export function isForgiven(write: Exchange, writes: Exchange[]): boolean {
  return repeatsOf(write, writes).some((repeat) => verdictOf(repeat) === 'accepted');
}

/** It failed, and no repeat of it was accepted or may yet be. */
export function isLost(write: Exchange, writes: Exchange[]): boolean {
  if (!hasFailed(write) || isForgiven(write, writes)) return false;
  return repeatsOf(write, writes).every((repeat) => repeat.isOver || hasFailed(repeat));
}

function repeatsOf(write: Exchange, writes: Exchange[]): Exchange[] {
  return writes.slice(writes.indexOf(write) + 1).filter((later) => isRepeatOf(write, later));
}
