import { describe, expect, it } from 'vitest';
import { foldGestures } from '../../src/authoring/intent.js';

const on = (name, rest = {}) => ({ key: name, selector: name, role: 'textbox', label: name, ...rest });
const click = (name, rest = {}) => ({ kind: 'click', target: on(name, { role: 'button' }), ...rest });
const idle = (name) => click(name, { isIdle: true });
const type = (name, value) => ({ kind: 'type', target: on(name), value });
const add = (name, value) => ({ kind: 'add', target: on(name), value });
const choose = (name, value, rest = {}) => ({
  kind: 'choose',
  target: on(name),
  values: [value].flat(),
  isMultiple: Array.isArray(value),
  ...rest,
});
const toggle = (name, checked) => ({ kind: 'toggle', target: on(name), checked });
const go = (url) => ({ kind: 'navigate', url });
const tab = (name) => ({ kind: 'click', target: on(name, { role: 'tab' }) });
const nextPage = click('Next', { turnsPage: true });

/** Gestures get their place as their id: g1, g2, … */
const stamped = (gestures) => gestures.map((gesture, at) => ({ id: `g${at + 1}`, timeMs: 10 * (at + 1), ...gesture }));
const lineOf = ({ action, selector, url, key, value, values, count, dialog }) =>
  [action, selector, url, key, value, values?.join('+'), count, dialog].filter((part) => part !== undefined).join(' ');

describe('folding gestures into steps', () => {
  it.each([
    ['keystrokes and corrections', [idle('A'), type('A', 's'), type('A', 'sx'), type('A', 'so')], ['fill A so']],
    ['coming back to a field', [type('A', '1'), type('B', '2'), type('A', '3')], ['fill A 3', 'fill B 2']],
    ['a correction after a choice', [type('A', '1'), choose('B', 'x'), type('A', '3')], ['select B x', 'fill A 3']],
    [
      'a correction after another tab',
      [type('A', '1'), tab('T'), tab('U'), type('A', '3')],
      ['click T', 'click U', 'fill A 3'],
    ],
    ['a field used twice', [type('A', '1'), click('Add'), type('A', '2')], ['fill A 1', 'click Add', 'fill A 2']],
    [
      'a filtered choice',
      [idle('A'), type('A', 's'), choose('A', 'sam', { replaces: ['g1', 'g2'] })],
      ['select A sam'],
    ],
    ['a change of mind', [choose('A', 'x'), choose('A', 'y')], ['select A y']],
    ['several choices', [choose('A', 'x'), choose('A', ['x', 'y'])], ['select A x+y']],
    ['a toggle turned twice', [toggle('A', true), toggle('A', false)], ['uncheck A']],
    [
      'a toggle that showed a field',
      [toggle('A', true), type('B', '1'), toggle('A', false)],
      ['check A', 'fill B 1', 'uncheck A'],
    ],
    [
      'tags, one taken back',
      [add('A', 'x'), add('A', 'y'), add('A', 'z'), { kind: 'retract', ids: ['g2'] }],
      ['fill-list A x+z'],
    ],
    [
      'Enter after typing',
      [type('A', '1'), { kind: 'key', key: 'Enter', target: on('A') }],
      ['fill A 1', 'key-press Enter'],
    ],
    [
      'Enter in another field',
      [type('A', '1'), { kind: 'key', key: 'Enter', target: on('B') }],
      ['fill A 1', 'key-press B Enter'],
    ],
    ['a stray click', [idle('A'), click('B')], ['click B']],
    ['a stray click that did something', [idle('A'), { kind: 'effect', of: 'g1' }], ['click A']],
    ['a button in a dropdown', [idle('A'), click('New', { openedBy: 'g1' })], ['click A', 'click New']],
    ['a stray click in a dropdown', [idle('A'), { ...idle('B'), openedBy: 'g1' }], []],
    ['a double click', [click('A'), click('A'), click('A', { count: 2, replaces: ['g1', 'g2'] })], ['click A 2']],
    ['two clicks', [click('A'), click('A')], ['click A', 'click A']],
    ['a refused confirm()', [click('A'), { kind: 'answer', accepted: false }], ['click A dismiss']],
    ['a prompt()', [click('A'), { kind: 'answer', accepted: true, text: 'x' }], ['click A x accept']],
    ['a toggle that asks', [toggle('A', true), { kind: 'answer', accepted: true }], ['click A accept']],
    [
      'pages turned to reach a row',
      [nextPage, nextPage, { kind: 'click', target: on('A', { row: 'x' }) }],
      ['click A'],
    ],
    ['a page turned for its own sake', [nextPage, click('Export')], ['click Next', 'click Export']],
    [
      'one address after another',
      [go('/a'), go('/b'), click('A'), go('/a')],
      ['navigate /b', 'click A', 'navigate /a'],
    ],
  ])('%s', (_name, gestures, lines) => {
    expect(foldGestures(stamped(gestures)).map(lineOf)).toEqual(lines);
  });

  it('keeps the id and the start of a step while it grows, and lists its gestures for undoing it', () => {
    const gestures = stamped([click('A'), { ...toggle('A', true), replaces: ['g1'] }, toggle('A', false)]);
    for (const count of [1, 2, 3]) {
      const gestureIds = ['g1', 'g2', 'g3'].slice(0, count);
      expect(foldGestures(gestures.slice(0, count))).toMatchObject([
        { id: 'g1', startMs: 10, timeMs: 10 * count, gestureIds },
      ]);
    }
  });
});
