import { describe, expect, it } from 'vitest';
import { isConsole, isRead } from '../../src/browser/proof/attribution.js';
import { InputState } from '../../src/browser/proof/input-state.js';
import { Polls } from '../../src/browser/proof/polls.js';
import { isRepeatOf } from '../../src/browser/proof/repeats.js';
import { messageAnsweredBy } from '../../src/browser/proof/sockets.js';
import { reasonOf, verdictOf } from '../../src/browser/proof/verdicts.js';
import { exchange } from './records.js';

const MUTATION = { query: 'mutation { add(name: "a") { id } }' };
const to = (path, status = 200, rest = {}) => ({
  status: 303,
  redirect: { origin: 'https://c.test', path, toConsole: true, status, ...rest },
});
const message = (body, reply) => ({ method: 'WS', status: null, body, reply });

describe('the verdict on a write', () => {
  it.each([
    ['accepted', 'a 200', {}],
    ['accepted', 'a 204', { status: 204 }],
    ['accepted', 'empty GraphQL errors', { body: MUTATION, reply: { data: {}, errors: [] } }],
    ['accepted', 'a null error', { reply: { result: 1, error: null } }],
    ['accepted', "an object's own field called errors", { reply: { name: 'retry', errors: ['404'] } }],
    ['accepted', 'a false flag that is not at the top', { reply: { health: { ok: false } } }],
    ['accepted', 'a redirect to the list', to('/pools')],
    ['accepted', 'a redirect to a list of logins', to('/logins/5')],
    ['accepted', 'a logout that ends at the login', { path: '/logout', ...to('/login') }],
    ['accepted', 'a login that goes on to its next page', { cause: { isLogin: true }, ...to('/login') }],
    ['accepted', "a socket's result", message({ id: 1 }, { id: 1, result: true })],
    ['refused', 'a 400', { status: 400 }],
    ['refused', 'a 503 whose body is still coming', { status: 503, isOver: false }],
    ['refused', 'GraphQL errors', { body: MUTATION, reply: { data: null, errors: [{ message: 'no' }], took: 3 } }],
    ['refused', 'one error in a batch', { body: [MUTATION, MUTATION], reply: [{ data: {} }, { errors: [{}] }] }],
    ['refused', "JSON-RPC's error", { reply: { jsonrpc: '2.0', id: 1, error: { code: -1 } } }],
    ['refused', 'ok: false', { reply: { ok: false, channel: 'a' } }],
    ['refused', 'success: false', { reply: { success: false } }],
    ['refused', 'a redirect to the login', to('/login.html')],
    ['refused', 'a redirect to a login form', { ...to('/'), reply: '<input type="password"><button>Sign in</button>' }],
    ['refused', 'a redirect to an identity provider', to('/oauth2/v1/go', null, { toConsole: false })],
    ['refused', 'a redirect that ends at a 403', to('/denied', 403)],
    ['refused', "a socket's error", message({ id: 1 }, { id: 1, error: { message: 'in use' } })],
    ['refused', 'GraphQL errors on a socket', message({ payload: MUTATION }, { type: 'error', payload: [{}] })],
    ['unanswered', 'a broken request', { status: null, networkError: 'net::ERR_FAILED' }],
    ['unanswered', 'one that is still open', { status: null, isOver: false }],
    ['opaque', 'a 202', { status: 202 }],
    ['opaque', "a service worker's own answer", { isFromServiceWorker: true }],
    ['opaque', 'an answer that was cut off', { isReplyCut: true }],
    ['opaque', 'a redirect that led nowhere', to('/pools', null)],
    ['opaque', 'a beacon with no answer', { type: 'Ping', status: null }],
    ['opaque', 'a message with no reply', message({ id: 1 })],
    ['opaque', 'a message with just any reply', message('drop', {})],
  ])('is %s for %s', (verdict, _case, facts) => {
    expect(verdictOf(exchange(facts))).toBe(verdict);
  });

  it.each([{ message: 'Taken' }, { error: { message: 'Taken' } }, { errors: [{ message: 'Taken' }] }])(
    "has the server's words from %j",
    (reply) => expect(reasonOf(exchange({ reply }))).toBe('Taken'),
  );
});

describe('a repeat', () => {
  const multipart = (boundary, name) =>
    `--${boundary}\r\nContent-Disposition: form-data; name="name"\r\n\r\n${name}\r\n--${boundary}--\r\n`;
  const call = (id, name) => ({ jsonrpc: '2.0', id, method: 'drop', params: [name] });

  it.each([
    [true, 'the keys in another order', { body: { a: 1, b: 2 } }, { body: { b: 2, a: 1 } }],
    [true, 'a fresh CSRF token', { body: 'name=a&csrf_token=1' }, { body: 'name=a&csrf_token=2' }],
    [true, "another call's id", { body: call(1, 'a') }, { body: call(2, 'a') }],
    [true, 'another boundary', { body: multipart('x', 'a') }, { body: multipart('y', 'a') }],
    [true, 'a new version after a 409', { status: 409, body: { version: 1 } }, { body: { version: 2 } }],
    [false, 'a new version after a 400', { status: 400, body: { version: 1 } }, { body: { version: 2 } }],
    [false, "another object's id", { body: { id: 1 } }, { body: { id: 2 } }],
    [false, 'another token to revoke', { body: { token: 'a' } }, { body: { token: 'b' } }],
    [false, 'another argument', { body: call(1, 'a') }, { body: call(2, 'b') }],
    [false, 'another part', { body: multipart('x', 'a') }, { body: multipart('y', 'b') }],
    [false, 'another query beside one body', { body: {}, search: '?a' }, { body: {}, search: '?b' }],
    [true, 'a renewed session in the query', { status: 401, body: 'a', search: '?s=1' }, { body: 'a', search: '?s=2' }],
    [false, 'a 401 where only the query names the object', { status: 401, search: '?a' }, { search: '?b' }],
    [false, 'another method', {}, { method: 'PUT' }],
    [false, 'bodies that were not captured', { body: undefined }, { body: undefined }],
  ])('is %s with %s', (isRepeat, _case, first, second) => {
    expect(isRepeatOf(exchange(first), exchange(second))).toBe(isRepeat);
  });
});

describe('a read', () => {
  const profile = { reads: [{ path: '^/search$' }], writes: [{ method: 'GET', path: '^/drop$' }] };

  it.each([
    [true, 'a GET', { method: 'GET' }],
    [true, 'a listed POST', { path: '/search' }],
    [true, 'a GraphQL query', { body: { query: 'query Pools($n: Int = 1) { pools { mutation } }' } }],
    [true, 'the short form of one', { body: { query: '{ pools { name } }' } }],
    [true, 'the chosen query', { body: { query: 'query A { a } mutation B { b }', operationName: 'A' } }],
    [true, "a socket's ping", { method: 'WS', body: { type: 'ping' } }],
    [false, 'a listed GET', { method: 'GET', path: '/drop' }],
    [false, 'a mutation after a comment', { body: { query: '# query\nmutation { b }' } }],
    [false, 'a batch with one mutation', { body: [{ query: '{ a }' }, MUTATION] }],
    [false, 'a saved search', { body: { name: 'mine', query: 'status = up' } }],
    [false, 'a saved search in braces', { body: { name: 'mine', query: '{app="shop"}' } }],
    [false, 'a saved search in JSON', { body: { query: '{"match":{"a":1}}' } }],
    [false, 'a binary message', { method: 'WS', body: undefined }],
  ])('is %s of %s', (expected, _case, facts) => {
    expect(isRead(exchange(facts), profile)).toBe(expected);
  });
});

it.each([
  [true, 'https://console.example.co.uk:8443'],
  [true, 'https://api.example.co.uk'],
  [true, 'https://listed.test'],
  [false, 'https://other.co.uk'],
  [false, 'http://127.0.0.1'],
])('the console includes (%s) %s', (expected, origin) => {
  expect(isConsole(origin, 'https://console.example.co.uk', new Set(['https://listed.test']))).toBe(expected);
});

describe('polls', () => {
  it('are requests that repeat, or that follow at once on one that no action began', () => {
    const polls = new Polls();
    const [counted, chained] = [exchange({ path: '/a' }), exchange({ path: '/b' })];
    expect([0, 1, 2, 3].map((now) => polls.noteStart(counted, now).isPoll)).toEqual([false, false, false, true]);
    polls.noteEnd(chained, true, 1000);
    expect([1050, 1500].map((now) => polls.noteStart(chained, now).isPoll)).toEqual([true, false]);
  });

  it('include a write that the page also sends unasked, whatever the time in it, but no other value', () => {
    const polls = new Polls();
    polls.noteUnprompted(exchange({ body: { at: 1798000000000, port: 80 } }));
    expect(polls.isHeartbeat(exchange({ body: { at: 1798000005000, port: 80 } }))).toBe(true);
    expect(polls.isHeartbeat(exchange({ body: { at: 1798000005000, port: 8443 } }))).toBe(false);
  });
});

it('pairs a reply with the message of its id, and news with none', () => {
  const awaited = [1, 2].map((id) => ({
    callId: String(id),
    message: exchange({ ...message({ id }), isOver: false }),
  }));
  expect(messageAnsweredBy('{"id":2,"result":1}', awaited)).toBe(awaited[1].message);
  expect(messageAnsweredBy('{"event":"tick"}', awaited)).toBeUndefined();
  expect(messageAnsweredBy('{"ok":false}', awaited)).toBe(awaited[0].message);
});

it('an input is checked only after it has settled', () => {
  const input = new InputState();
  const stages = ['sent', 'checked', 'settled', 'checked'].map((event) => {
    input[event]();
    return `${input.stage} ${input.needsCheck}`;
  });
  expect(stages).toEqual(['sent false', 'sent false', 'settled true', 'checked false']);
});
