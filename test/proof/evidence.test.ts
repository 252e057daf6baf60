import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { failsStep } from '../../src/browser/proof/attribution.js';
import { evidenceOf, owesWrite, sawChange, unsentValuesOf } from '../../src/browser/proof/evidence.js';
import { check, logOf, navigate, press, type, write } from './records.js';

const SAVE = press('save');
const STEPS = ['port', 'save', 'close'];
const SPAN = { own: STEPS, all: STEPS, sameResource: [] };
const BEAT = { timer: 'background', path: '/beat' };

describe('the evidence of a run', () => {
  it.each([
    ['a write and then a check', [SAVE, write(), check()], 'confirmed', true],
    ['a check and then the answer', [SAVE, check(), write()], 'accepted', true],
    ['a write alone', [SAVE, write()], 'accepted', true],
    ['a check between two writes', [SAVE, write(), check(), write({ path: '/b' })], 'accepted', true],
    ['a 202 and a check of the same page', [SAVE, write({ status: 202 }), check()], 'none', true],
    ['a 202 that was read back', [SAVE, write({ status: 202 }), check({ readsBack: ['save'] })], 'confirmed', true],
    ["a 202 and another's read back", [SAVE, write({ status: 202 }), check({ readsBack: ['x'] })], 'none', true],
    ['a refusal that was repeated', [SAVE, write({ status: 401 }), write(), check()], 'confirmed', true],
    ['a refusal beside another write', [SAVE, write({ status: 409 }), write({ body: 'b' }), check()], 'none', true],
    ['a refusal', [SAVE, write({ status: 409 })], 'none', false],
    ['a gateway that gave up', [SAVE, write({ status: 504 })], 'none', true],
    ['a write that broke', [SAVE, write({ status: null })], 'none', true],
    ["another site's write", [SAVE, write({ toConsole: false }), check()], 'none', false],
    ['a beacon beside the write', [SAVE, write({ type: 'Ping', status: null }), write(), check()], 'confirmed', true],
    ['a heartbeat', [SAVE, write(BEAT), write(BEAT), check()], 'none', false],
    ['a login', [press('in', { isLogin: true }), write(), check()], 'none', false],
    ['a check alone', [SAVE, check()], 'none', false],
  ])('with %s', (_case, events, proof, changed) => {
    expect(evidenceOf(logOf(...events), true)).toMatchObject({ proof, changed });
  });

  it.each([
    ['none', 'a click that was watched to its end', [SAVE], true],
    ['none', 'a page that got no input', [navigate('open')], false],
    ['none', 'an accepted login', [press('in', { isLogin: true }), write()], true],
    ['possible', 'a refused login', [press('in', { isLogin: true }), write({ status: 401 })], true],
    ['possible', 'a click that was not watched to its end', [SAVE], false],
    ['possible', "another site's write", [SAVE, write({ toConsole: false })], true],
  ])('has the side effects %s after %s', (sideEffects, _case, events, wasWatched) => {
    expect(evidenceOf(logOf(...events), wasWatched).sideEffects).toBe(sideEffects);
  });
});

describe('a refusal', () => {
  const [TYPE, NO] = [type('port', '8443'), { status: 422, body: { port: 8443 } }];

  it.each([
    ['at once', 'a click caused it', [SAVE, write(NO)]],
    ['at once', "an earlier click's timer sent it", [SAVE, TYPE, write({ status: 422, timer: 'earlier-input' })]],
    ['at the end', 'typing caused it, and nothing follows', [TYPE, write(NO)]],
    ['at the end', 'a field saves itself, and no save follows', [TYPE, write({ ...NO, method: 'PUT' }), SAVE]],
    ['at the end', 'a timer sent the only write', [SAVE, write({ ...BEAT, status: 500 })]],
    ['never', 'typing caused it, and a click follows', [TYPE, write(NO), SAVE]],
    ['never', 'a later save holds the value', [TYPE, write({ ...NO, method: 'PUT' }), SAVE, write({ body: NO.body })]],
    ['never', 'a timer sent it beside the write', [SAVE, write({ ...BEAT, status: 500 }), write()]],
    ['never', 'another site gave it', [SAVE, write({ ...NO, toConsole: false })]],
  ])('fails its step %s when %s', (when, _case, events) => {
    const log = logOf(...events);
    const [now, finally_] = [false, true].map((isFinal) => failsStep(log.writes[0], log, isFinal));
    expect(now ? 'at once' : finally_ ? 'at the end' : 'never').toBe(when);
  });
});

describe('a write is owed', () => {
  it.each([
    [true, 'create', [SAVE]],
    [true, 'delete', [SAVE, write({ toConsole: false })]],
    [true, 'create', [type('port', 'a'), write({ body: 'a' }), SAVE]],
    [true, 'clone', [SAVE, write({ type: 'Ping' })]],
    [true, 'update', [type('port', '2', '1'), SAVE]],
    [false, 'update', [SAVE]],
    [false, 'update', [type('port', '2', '1'), write({ body: '2' }), press('close')]],
    [false, 'create', [navigate('save')]],
    [false, 'create', [SAVE, write({ status: 202 })]],
    [false, 'read', [SAVE]],
  ])('(%s) by this %s', (expected, operation, events) => {
    expect(owesWrite(logOf(...events), operation, SPAN)).toBe(expected);
  });

  it('unless a check after the last input saw something new', () => {
    const logs = [
      [SAVE, check()],
      [SAVE, check({ isNew: false })],
      [SAVE, check(), press('close')],
    ];
    expect(logs.map((events) => sawChange(logOf(...events)))).toEqual([true, false, false]);
  });
});

it.each([
  ['sent', { body: { spec: { port: 8443 } } }],
  ['sent', { body: 'old=80&port=8443' }],
  ['sent', { search: '?port=8443' }],
  ['sent', { body: { address: 'host:8443' } }],
  ['sent', { body: undefined }],
  ['stale', { body: { port: 80 } }],
  ['stale', { body: { port: '80', other: '84430' } }],
  ['unseen', { body: { port: 8080 } }],
])('a port changed from 80 to 8443 is %s in %j', (expected, facts) => {
  const { stale, unseen } = unsentValuesOf(logOf(type('port', '8443', '80'), SAVE, write(facts)), STEPS);
  expect(stale.length > 0 ? 'stale' : unseen.length > 0 ? 'unseen' : 'sent').toBe(expected);
});

it('in any order of requests and answers, a lone refusal is never proof and a write is never safe to repeat', () => {
  const answer = fc.constantFrom(
    { status: 200 },
    { status: 202 },
    { status: 409, isRefusal: true },
    { status: 500, isRefusal: true },
    { status: 200, reply: { ok: false }, isRefusal: true },
    { status: null },
    { status: null, isOver: false },
  );
  const request = fc.tuple(answer, fc.constantFrom('a', 'b', undefined), fc.constantFrom('/x', '/y'));
  const event = fc.oneof(
    { weight: 3, arbitrary: request.map(([facts, body, path]) => ({ ...facts, body, path })) },
    fc.constantFrom(SAVE, check(), check({ readsBack: ['save'] })),
  );
  fc.assert(
    fc.property(fc.array(event, { maxLength: 8 }), fc.boolean(), (events, wasWatched) => {
      const requests = events.filter((each) => typeof each !== 'function');
      const log = logOf(SAVE, ...events.map((each) => (typeof each === 'function' ? each : write(each))));
      const { proof, sideEffects, writes } = evidenceOf(log, wasWatched);
      const isRepeated = ({ body, path }, at) =>
        body !== undefined &&
        requests
          .slice(at + 1)
          .some((next) => next.status === 200 && !next.isRefusal && next.body === body && next.path === path);
      for (const [at, each] of requests.entries()) {
        if (each.isRefusal) expect(writes[at].verdict).toBe('refused');
        if (each.isRefusal && !isRepeated(each, at)) expect(proof).toBe('none');
      }
      if (requests.length > 0) expect(sideEffects).toBe('possible');
    }),
    { seed: 11, numRuns: 1000 },
  );
});
