import { describe, expect, it } from 'vitest';
import { Secrets } from '../../src/core/secrets.js';
import { joinSteps, kindOf } from '../../src/tools/recorded-steps.js';
import { Recording } from '../../src/tools/recording.js';

const page = (address, titles = [], fields = [], layer = undefined) => ({
  address,
  outline: { titles, fields, layer },
});
const POOLS = page('/pools', ['pools']);
const CHECKS = page('/checks', ['checks']);
const PANEL = page('/pools', ['pools'], ['name'], 'form');
const MENU = page('/pools', ['pools'], [], 'dialog');
const FORM = page('/new', ['new'], ['name']);
const DRAFT = page('/new?draft', ['new'], ['name']);
const NEXT = page('/new/more', ['more'], ['port']);

const use = (name, action, from, to = from, more = {}) => ({
  ...{ name, kind: kindOf(action), ...more },
  ...{ from: from.address, to: to.address, before: from.outline, after: to.outline },
});
/** A step whose id starts with "-" is left out. */
const did = (id, action, from, to = from, { unrecorded = [], ...more } = {}) => ({
  step: { id, action },
  params: [],
  trail: [...unrecorded, use(id, action, from, to, more)],
});
const open = (to) => did('open', 'navigate', to);

function join(all) {
  const kept = all.filter(({ step }) => !step.id.startsWith('-'));
  try {
    const { steps } = joinSteps(all, kept, (cause) => new Error(cause));
    return steps.map(({ step }) => step.url ?? (step.action === 'wait' ? `wait:${step.selector}` : step.id)).join(' ');
  } catch (error) {
    return `refused: ${/that (.*) left\./.exec(error.message)[1]}`;
  }
}

describe('steps are joined so that each is on its own page', () => {
  const failed = (to, more) => ({ unrecorded: [use('failure', 'run-workflow', CHECKS, to, more)] });
  const TAB = page('/pools', ['other tab']);
  it.each([
    ['a click that navigates', [open(CHECKS), did('a', 'click', CHECKS, POOLS), did('b', 'click', POOLS)], 'open a b'],
    ['an omitted navigate', [open(CHECKS), did('-a', 'navigate', POOLS), did('b', 'click', POOLS)], 'open /pools b'],
    ['a failed workflow', [open(CHECKS), did('b', 'click', POOLS, POOLS, failed(POOLS))], 'open /pools b'],
    ["a failed workflow's panel", [open(CHECKS), did('b', 'fill', PANEL, PANEL, failed(PANEL))], 'refused: failure'],
    [
      'a form that it half filled',
      [did('b', 'click', FORM, FORM, failed(FORM, { leftFormFilled: true }))],
      'refused: failure',
    ],
    ['a redirect', [open(CHECKS), did('b', 'click', POOLS)], 'open /pools b'],
    ['a person', [did('a', 'click', CHECKS), did('b', 'click', POOLS)], '/checks a /pools b'],
    ['an omitted opener', [open(POOLS), did('-a', 'click', POOLS, PANEL), did('b', 'fill', PANEL)], 'refused: -a'],
    ['an opener before the first step', [did('-a', 'click', POOLS, PANEL), did('b', 'fill', PANEL)], 'refused: -a'],
    ['an omitted tab', [open(POOLS), did('-a', 'click', POOLS, TAB), did('b', 'click', TAB)], 'refused: -a'],
    [
      "another row's menu",
      [did('a', 'click', POOLS, MENU), did('-b', 'click', MENU), did('c', 'click', MENU)],
      'refused: -b',
    ],
    [
      'an omitted Cancel',
      [did('a', 'click', POOLS, PANEL), did('-b', 'click', PANEL, POOLS), did('c', 'click', POOLS)],
      '/pools a /pools c',
    ],
    [
      'a detour',
      [open(POOLS), did('-a', 'click', POOLS, PANEL), did('-b', 'click', PANEL, POOLS), did('c', 'click', POOLS)],
      'open c',
    ],
    [
      'an omitted typo',
      [did('a', 'click', POOLS, PANEL), did('-b', 'fill', PANEL), did('c', 'fill', PANEL)],
      '/pools a c',
    ],
    [
      'an omitted Next',
      [did('a', 'fill', FORM), did('-b', 'click', FORM, NEXT), did('c', 'fill', NEXT)],
      'refused: -b',
    ],
    ['a late address for the same form', [did('a', 'fill', FORM), did('b', 'click', DRAFT)], '/new a b'],
    [
      'a late second page of a form',
      [did('a', 'fill', FORM), did('b', 'click', FORM), did('c', 'fill', NEXT)],
      '/new a b wait:more c',
    ],
    [
      "a late page with an object's id",
      [did('a', 'click', POOLS), did('b', 'click', page('/pools/17', ['pool']))],
      '/pools a wait:pool b',
    ],
  ])('%s', (_name, all, expected) => {
    expect(join(all)).toBe(expected);
  });

  it.each([
    ['not_found', '/pools add name'],
    ['page_error', 'refused: a failed click'],
  ])('after a form appeared during a click that failed with %s', (code, expected) => {
    const recording = new Recording({ secrets: new Secrets(), variables: {}, baseUrl: 'http://console' });
    const play = (id, action, before, after, error = undefined) => {
      const status = error ? 'fail' : 'pass';
      const result = { status, error, steps: [{ action, status }], writes: [], outputs: {} };
      const url = 'http://console/pools';
      recording.addStep({ id, action, selector: '#a' }, { result, from: url, to: url, before, after });
    };
    play('add', 'click', POOLS.outline, POOLS.outline);
    play('wrong', 'click', POOLS.outline, PANEL.outline, { code });
    play('name', 'fill', PANEL.outline, PANEL.outline);

    expect(join(recording.all)).toBe(expected);
  });

  it('also as an earlier version stored them, with only the address on which each began', () => {
    const old = (id, action, url) => ({ step: { id, action }, params: [], passed: true, wrote: false, url });
    const steps = [old('a', 'click', '/'), old('b', 'click', '/checks'), old('-c', 'run-workflow')];

    expect(join([...steps, old('d', 'click', '/pools'), old('e', 'click', '/pools')])).toBe('/ a b /pools d e');
  });
});
