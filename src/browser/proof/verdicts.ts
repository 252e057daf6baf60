// What the answer to one write proves.

import { isRecord } from '../../core/data-path.js';
import { graphqlOperationsOf, parseJson } from './content.js';
import type { Exchange, Verdict } from './log.js';

const LOGIN_PATH = /\/(log[-_]?in|sign[-_]?in|session\/new)(\.\w+)?\/?$/i;
const LOGOUT_PATH = /(log|sign)[-_]?(out|off)/i;
/**
 * The keys of an answer that is about an error. With any other key, `error` or `errors` may be an object's own field.
 */
const ENVELOPE =
  /^(jsonrpc|id|errors?|result|data|extensions|message|code|status|type|path|timestamp|(request|trace|correlation)_?id)$/i;
/** "Accepted for later" and "each item has a status of its own". */
const INCONCLUSIVE = [202, 207];
const LONGEST_REASON = 1000;

function isError(error: unknown): boolean {
  if (!isRecord(error)) return Array.isArray(error) ? error.length > 0 : Boolean(error);
  return Object.keys(error).length > 0 && (error.code !== 0 || Boolean(error.message));
}

function saysNo(answer: unknown, isGraphql: boolean, status: number | null): boolean {
  if (!isRecord(answer)) return false;
  if (answer.ok === false || answer.success === false) return true;
  // A 201 holds the object that was made.
  const isOnlyError = status !== 201 && Object.keys(answer).every((key) => ENVELOPE.test(key));
  const isEnvelope = isGraphql || 'jsonrpc' in answer || isOnlyError;
  return isEnvelope && (isError(answer.errors) || isError(answer.error));
}

/** The parts of an answer that say no. A batch of calls has a list of answers. */
function refusalsIn({ body, reply = '', status }: Exchange): unknown[] {
  // An answer that streams its progress, one JSON value a line, ends with the outcome.
  const answer = parseJson(reply) ?? parseJson(reply.trimEnd().split('\n').at(-1));
  if (answer === undefined) return [];
  const answers: unknown[] = Array.isArray(answer) && Array.isArray(parseJson(body)) ? answer : [answer];
  const isGraphql = graphqlOperationsOf(body).length > 0;
  // GraphQL over a WebSocket wraps its answer in a message.
  const unwrapped = answers.map((each) => (isGraphql && isRecord(each) && each.payload ? errorsOfMessage(each) : each));
  return unwrapped.filter((each) => saysNo(each, isGraphql, status));
}

function errorsOfMessage({ type, payload }: Record<string, unknown>): unknown {
  return type === 'error' ? { errors: payload } : payload;
}

function isLoginPage(html: string): boolean {
  const passwords = html.match(/<input[^>]*type=["']?password/gi)?.length;
  return passwords === 1 && /(>|value=["'])\s*(log|sign)[ -]?(in|on)\b/i.test(html);
}

/** A login may go on to its own next page, and a logout is meant to end at the login. */
export function endsAtLogin({ path, redirect, reply = '', cause }: Exchange): boolean {
  if (cause?.isLogin || LOGOUT_PATH.test(path)) return false;
  if (!redirect) return isLoginPage(reply);
  return (
    LOGIN_PATH.test(redirect.path) ||
    isLoginPage(reply) ||
    (!redirect.toConsole && /auth|login|saml|sso/i.test(redirect.origin + redirect.path))
  );
}

/** A server that refuses a posted form usually shows it again, with a 200 and the field marked. */
function isFormReturned({ type, redirect, reply = '' }: Exchange): boolean {
  return type === 'Document' && !redirect && /<(input|select|textarea)\b[^>]*\saria-invalid=["']?true/i.test(reply);
}

function isConfirmingReply(reply: string | undefined): boolean {
  const answer = parseJson(reply);
  return (
    isRecord(answer) &&
    (answer.ok === true || answer.success === true || ('id' in answer && 'result' in answer && answer.result !== false))
  );
}

/** The verdict as things stand. While a write is not over, only `refused` is final. */
export function verdictOf(write: Exchange): Verdict {
  const { method, status, redirect } = write;
  if (Math.max(status ?? 0, redirect?.status ?? 0) >= 400 || endsAtLogin(write)) return 'refused';
  if (refusalsIn(write).length > 0 || isFormReturned(write)) return 'refused';
  if (method === 'WS')
    return write.networkError ? 'unanswered' : isConfirmingReply(write.reply) ? 'accepted' : 'opaque';
  // The page cannot hear the answer to a beacon, and Chrome often does not report it.
  if (status === null) return write.type === 'Ping' ? 'opaque' : 'unanswered';
  const isWhole = write.isOver && !write.isReplyCut && redirect?.status !== null;
  return isWhole && !INCONCLUSIVE.includes(status) && !write.isFromServiceWorker ? 'accepted' : 'opaque';
}

/** The server's own words for a refusal. */
export function reasonOf(write: Exchange): string | undefined {
  const wordsIn = (data: unknown): unknown[] => {
    if (Array.isArray(data)) return data.flatMap(wordsIn);
    return isRecord(data) ? [data.message, data.error, data.errors, data.detail].flatMap(wordsIn) : [data];
  };
  const words = wordsIn([...refusalsIn(write), parseJson(write.reply)]);
  return words.find((each): each is string => typeof each === 'string' && each !== '' && each.length < LONGEST_REASON);
}

/** `POST /api/pools was refused with 409` */
export function describeOutcome(exchange: Exchange): string {
  const { method, path, status, redirect, networkError } = exchange;
  const subject = method === 'WS' ? `the WebSocket message to ${path}` : `${method} ${path}`;
  const lastStatus = redirect?.status ?? status;
  if (endsAtLogin(exchange)) return `${subject} was answered with the login${redirect ? ` at ${redirect.path}` : ''}`;
  if (lastStatus !== null && lastStatus >= 400) return `${subject} was refused with ${lastStatus}`;
  if (verdictOf(exchange) === 'refused')
    return `${subject} was refused in ${status ? `an answer of ${status}` : 'its reply'}`;
  return `${subject} ${networkError ? `broke (${networkError})` : 'was never answered'}`;
}
