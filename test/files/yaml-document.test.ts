import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProblemsError } from '../../src/core/problems.js';
import { parseYaml } from '../../src/files/yaml-document.js';

const parse = (text, options) => parseYaml(text, { file: 'f.yaml', ...options });

test('text stays as typed only where that is asked for', () => {
  const text = '%YAML 1.1\n---\n[007, 1.10, no, 443, true, True, 1e3, {name}, {{name}}]';
  expect(parse(text, { asTyped: true }).data).toEqual([
    '007',
    '1.10',
    'no',
    443,
    true,
    'True',
    '1e3',
    '{name}',
    '{{name}}',
  ]);
  expect(parse('[007, 1.10, no]').data).toEqual([7, 1.1, 'no']);
});

test('an own key beats a merged one, an earlier merge beats a later, and each keeps its line', () => {
  const { data, locate } = parse('a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n');
  expect(data.c).toEqual({ x: 3, y: 1, z: 2 });
  expect(['x', 'y', 'z', 'absent'].map((key) => locate(['c', key]).line)).toEqual([4, 1, 2, 4]);
  expect(locate(['c', 'x'], 'key')).toEqual({ file: 'f.yaml', line: 4, column: 3 });
});

test('an alias names the anchor before it, also when the name is used again', () => {
  expect(parse('[&a 1, &b [*a], &a 2, *b, *a]').data).toEqual([1, [1], 2, [1], 2]);
});

test.each(['---\na: 1\n...\n', '# note\n---\na: 1\n---\n', '{\n\t"a": 1\n}'])('reads %j', (text) => {
  expect(parse(text).data).toEqual({ a: 1 });
});

test('a key named __proto__ is data', () => {
  const { data } = parse('__proto__: {admin: true}');
  expect([Object.keys(data), data.admin]).toEqual([['__proto__'], undefined]);
});

const bomb = ['a0: &a0 [x]', ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)];

test.each([
  ['a tab', 'a:\n\tb: 1', /f.yaml:2:1: .*tab/],
  ['a tab after spaces', 'a:\n  - b: 1\n  \tc: 1', /f.yaml:3:1: .*tab/],
  ['nothing', '# only a note\n', /f.yaml:1:1: The file is empty/],
  ['a key twice', 'a: 1\nb: 2\na: 3', /f.yaml:3:1: Duplicate key: "a" .* line 1/],
  ['a no-break space', 'a: 1\nb:\u00a02\nc: 3', /f.yaml:2:1: .*no-break space/],
  ['a code fence', '```yaml\na: 1\n```', /f.yaml:1:1: .*code fence/],
  ['two documents', 'a: 1\n---\nb: 2', /f.yaml:2:1: A second YAML document/],
  ['an unclosed quote', 'a: 1\nb: "x\nc: "y"\n', /f.yaml:2:4: This quote is never closed/],
  ['an unquoted placeholder with a tail', 'a: {name}-pool', /f.yaml:1:.*double quotes/],
  ['an alias in itself', 'a: &a [*a]', /contains itself/],
  ['an alias bomb', bomb.join('\n'), /aliases expand to too much/],
  ['deep nesting', '['.repeat(1_000_000), /nesting is too deep: the limit is 100/],
  ['deep block nesting', `${'- '.repeat(100_000)}x`, /nesting is too deep/],
])('refuses %s with the cause and the line', (_, text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test.each(['*hunter2', '!hunter2', '|hunter2', '@hunter2', '"hunter2'])(
  'an error about %s does not quote it',
  (value) => {
    expect(() => parse(`password: ${value}`)).toThrow(ProblemsError);
    expect(() => parse(`password: ${value}`)).not.toThrow(/hunter2/);
  },
);

test('any text parses or gives our own error', () => {
  const unit = fc.constantFrom(...'a1-:?,[]{}&*!|>#"\'\n\t ', '<<: ', '---\n', ': ', '&a ', '*a');
  const property = fc.property(fc.string({ unit, maxLength: 15 }), (text) => {
    try {
      parse(text, { asTyped: true });
    } catch (error) {
      expect(error).toBeInstanceOf(ProblemsError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
