// Which requests are a step's writes, and which step a refusal fails.

import { createRequire } from 'node:module';
import type { RequestPattern, SiteProfile } from '../../workflow/site-profile.js';
import { graphqlOperationsOf, mentions } from './content.js';
import { type Exchange, lastInputOf, lastPressOf, type ProofLog, type Write } from './log.js';
import { isLost, signatureOf } from './repeats.js';
import { verdictOf } from './verdicts.js';

export const CANCELLED = 'net::ERR_ABORTED';
const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const HEARTBEAT = /^(\d{0,2}|(\{"\w+": ?)?"?(ping|pong|heartbeat|keep-?alive)"?\}?)$/i;

/** The registrable domain. The list of public suffixes is loaded only when two hosts differ. */
function siteOf(hostname: string): string {
  const { getDomain }: typeof import('tldts') = createRequire(import.meta.url)('tldts');
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** The console is the base URL's site on any port, and the origins that the profile lists or a step acted in. */
export function isConsole(origin: string, consoleOrigin: string | undefined, others: ReadonlySet<string>): boolean {
  if (origin === consoleOrigin || others.has(origin)) return true;
  if (consoleOrigin === undefined) return false;
  const [host, consoleHost] = [new URL(origin).hostname, new URL(consoleOrigin).hostname];
  return host === consoleHost || siteOf(host) === siteOf(consoleHost);
}

export function matchesAny(patterns: RequestPattern[], { method, path }: Pick<Exchange, 'method' | 'path'>): boolean {
  return patterns.some((pattern) => (pattern.method ?? method) === method && new RegExp(pattern.path).test(path));
}

/** Whether a request changes nothing: by the profile, by its method, or as a GraphQL query or a socket's heartbeat. */
export function isRead(
  exchange: Exchange,
  { reads, polls = [], writes = [] }: Pick<SiteProfile, 'reads' | 'polls' | 'writes'>,
): boolean {
  const { method, body } = exchange;
  if (method !== 'OPTIONS' && matchesAny(writes, exchange)) return false;
  if (SAFE_METHODS.has(method) || matchesAny([...reads, ...polls], exchange)) return true;
  if (method === 'WS' && HEARTBEAT.test(body ?? 'not captured')) return true;
  const operations = graphqlOperationsOf(body);
  return operations.length > 0 && !operations.includes('mutation');
}

function carriesTyping(write: Write, { causes }: ProofLog): boolean {
  return causes.some(({ text, order }) => text && order <= write.cause.order && mentions(write, text));
}

/** A beacon, or a write from a timer that has always run: more likely telemetry than an autosave, but it may be one. */
export function isIncidental(write: Write, log: ProofLog): boolean {
  return (write.timer === 'background' || write.type === 'Ping') && !carriesTyping(write, log);
}

/**
 * Not the doing of any step: someone else's, withdrawn by the page, or incidental beside a write that is surely ours.
 */
function isBackground(write: Write, log: ProofLog): boolean {
  if (!write.toConsole) return true;
  // A search as you type withdraws its own queries.
  if (write.cause.kind === 'typing' && write.networkError === CANCELLED) return true;
  if (!isIncidental(write, log)) return false;
  const outranks = (other: Write): boolean =>
    other.toConsole && other.cause.order >= write.cause.order && !isIncidental(other, log);
  const repeats = (other: Write): boolean =>
    other !== write && write.timer === 'background' && signatureOf(other) === signatureOf(write);
  return log.writes.some((other) => outranks(other) || repeats(other));
}

/** The console's writes that the steps caused, logins included. */
export function ownWritesOf(log: ProofLog): Write[] {
  return log.writes.filter((write) => !isBackground(write, log));
}

/** The writes that are evidence of a change. */
export function changesOf(log: ProofLog): Write[] {
  return ownWritesOf(log).filter(({ cause }) => !cause.isLogin);
}

function isOfTyping({ cause, timer }: Write): boolean {
  return cause.kind === 'typing' && timer !== 'earlier-input';
}

/** A write that need not be the change itself: a check of what is being typed, or telemetry. */
export function isIndirect(write: Write, log: ProofLog): boolean {
  return isIncidental(write, log) || (isOfTyping(write) && (lastPressOf(log)?.order ?? 0) > write.cause.order);
}

/** The step that answers for a write. A timer that an earlier click set may fire while the next field is typed in. */
export function stepOf(write: Write, { causes }: ProofLog): string {
  const { cause, timer } = write;
  if (timer !== 'earlier-input' || cause.kind !== 'typing') return cause.stepId;
  return (causes.findLast(({ order }) => order < cause.order) ?? cause).stepId;
}

/** Whether what followed a refusal that typing caused shows it to have been harmless. */
function isTypingExcused(write: Write, log: ProofLog): boolean {
  if (!isIndirect(write, log)) return false;
  const { text = '', order } = write.cause;
  const carriesText = mentions(write, text);
  if (carriesText && /^(POST|WS)$/.test(write.method)) return true;
  // It may have been a field that saves itself, so a later save has to make up for it.
  const makesUp = (later: Write): boolean =>
    later.cause.order > order && verdictOf(later) === 'accepted' && (!carriesText || mentions(later, text));
  return ownWritesOf(log).some(makesUp);
}

/**
 * Whether a write fails its step. One that a click or key caused does so at once. Others do when the page is left
 * (`isFinal`) and nothing has made up for them.
 */
export function failsStep(write: Write, log: ProofLog, isFinal: boolean): boolean {
  if (!isLost(write, log.writes) || isBackground(write, log)) return false;
  if (isIncidental(write, log)) return isFinal && write.cause === lastInputOf(log);
  return !isOfTyping(write) || (isFinal && !isTypingExcused(write, log));
}
