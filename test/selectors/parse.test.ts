import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { parseSelector, parseSelectorTemplate, quoteText } from '../../src/selectors/parse.js';
import { parseScopeTemplate } from '../../src/selectors/scope.js';
import { UnfitValueError } from '../../src/selectors/template.js';

const text = (value, hasParameter = false) => ({ value, hasParameter });
const bind = (source, value) => parseSelectorTemplate(source).bind(() => value);
const SYNTAX = [
  ...'\'"\\()[]{}<>/,=: \n’#.1a-',
  '>>',
  'text(',
  'button',
  'row:cell(',
  'xpath=',
  'nth=',
  '{x}',
  '[name=',
];
const awkwardText = fc.oneof(fc.string({ unit: fc.constantFrom(...SYNTAX) }), fc.string({ unit: 'binary' }));

test.each([
  ["text('a >> b')", [{ kind: 'text', text: text('a >> b') }]],
  [`text("it's {x}")`, [{ kind: 'text', text: text("it's {x}") }]],
  [String.raw`text('C:\temp \'a\'')`, [{ kind: 'text', text: text(String.raw`C:\temp 'a'`) }]],
  [String.raw`text(/\d+ [/'] >>/i)`, [{ kind: 'text', text: { pattern: String.raw`\d+ [/'] >>`, flags: 'i' } }]],
  ["button:text('Apply')", [{ kind: 'role', role: 'button', text: text('Apply') }]],
  ["text-is('a')", [{ kind: 'text', text: { ...text('a'), exact: true } }]],
  ["heading:text-is('a')", [{ kind: 'role', role: 'heading', text: { ...text('a'), exact: true } }]],
  ["textbox[name='Name']", [{ kind: 'role', role: 'textbox', name: text('Name') }]],
  [
    'listbox>>nth=1',
    [
      { kind: 'role', role: 'listbox' },
      { kind: 'nth', index: 1 },
    ],
  ],
  [
    "row:has-text('x') >> [a='>>']",
    [
      { kind: 'row', hasText: text('x') },
      { kind: 'css', css: "[a='>>']" },
    ],
  ],
  ["row:contains('x')", [{ kind: 'row', contains: text('x') }]],
  [
    "row:cell('A', 'x'):cell('B','')",
    [
      {
        kind: 'row',
        cells: [
          { column: 'A', text: text('x') },
          { column: 'B', text: text('') },
        ],
      },
    ],
  ],
  [String.raw`xpath=//a[.='\']`, [{ kind: 'xpath', xpath: String.raw`//a[.='\']` }]],
])('parses %s', (source, parts) => {
  expect(parseSelector(source)).toEqual({ source, parts });
});

test.each([
  "input[name='q']",
  'button.primary',
  "button[name='a'] > span",
  "button[name='a' i]",
  'table tr',
  'code',
  'a, b',
  String.raw`.md\:text\(x\)`,
])('%s is CSS', (css) => expect(parseSelector(css).parts).toEqual([{ kind: 'css', css }]));

test.each([
  ['text(‘Save’)', /typographic/],
  ["text('Save’)", /typographic/],
  ['input[name=“q”]', /typographic/],
  ["text('Save)", /unclosed quote/],
  ["text('Save'", /unclosed/],
  ["[a='b'", /unclosed \[/],
  ["text('Don't')", /Write a quote inside the text/],
  ["buton:text('a')", /Did you mean button:text/],
  ["div:has-text('a')", />> text/],
  ['text=Save', /neither CSS/],
  ['//a', /xpath=/],
  ['a >> ', /nothing on one side/],
  ['a >> nth=-1', /whole number/],
  ['text(/(/)', /invalid regular expression/],
  ['text(/{name}/)', /takes none/],
  ["text('')", /empty quotes/],
])('refuses %s with its cause', (source, cause) => {
  expect(() => parseSelectorTemplate(source)).toThrow(cause);
});

test('a value is escaped for where it stands', () => {
  expect(bind("text('{x}-lb')", 'a').parts).toEqual([
    { kind: 'text', text: { ...text('a-lb', true), parameters: ['a'] } },
  ]);
  expect(bind("#{x} [a='{x}'] .row-{x}", `1.'`).source).toBe(String.raw`#\31 \.\' [a='1.\''] .row-1\.\'`);
  expect(bind("xpath=//a[.='{x}' or @id={x}]", `a'b`).source).toBe(`xpath=//a[.="a'b" or @id="a'b"]`);
  expect(bind('li:nth-child({x}) >> nth={x}', '2').source).toBe('li:nth-child(2) >> nth=2');
  expect(bind(String.raw`text(/\p{L}{2}/u)`, 'a').source).toBe(String.raw`text(/\p{L}{2}/u)`);
});

test.each([
  ["text('{x}')", ' '],
  ['div {x} a', ''],
  ['xpath=//li[{x}]', 'a'],
  ['li:nth-child({x})', 'odd'],
])('%s refuses the value %j, which would match what it does not name', (source, value) =>
  expect(() => bind(source, value)).toThrow(UnfitValueError),
);

test('any text parses or gives our own error', () => {
  const property = fc.property(awkwardText, (source) => {
    try {
      parseScopeTemplate(source).bind(() => 'v');
      bind(source, 'v');
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('any text survives quoting', () => {
  const property = fc.property(awkwardText, (value) => {
    expect(parseSelector(`text(${quoteText(value)})`).parts).toEqual([{ kind: 'text', text: text(value) }]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("no value changes a selector's structure, and its source parses to the same parts", () => {
  const sources = fc.constantFrom(
    'row:has-text(\'{x}\') >> button:text("{x}")',
    "textbox[name='{x}'] >> nth=0",
    "row:cell('{x}', '{x}')",
    `[a='{x}'][b="{x}"] >> #{x} >> .a-{x}`,
    '{x} >> a',
    "xpath=//a[.='{x}'][@b={x}] >> b",
  );
  const plain = (parts) => JSON.stringify(parts, (key, value) => (key === 'hasParameter' ? undefined : value));
  const property = fc.property(
    sources,
    awkwardText.filter((value) => value.trim() !== ''),
    (source, value) => {
      const selector = bind(source, value);
      expect(selector.parts.map(({ kind }) => kind)).toEqual(bind(source, 'v').parts.map(({ kind }) => kind));
      expect(plain(parseSelector(selector.source).parts)).toBe(plain(selector.parts));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ['Origin Servers section', { kind: 'region', label: 'Origin Servers' }],
  ['Pool selector', { kind: 'region', label: 'Pool' }],
  ['{x}', { kind: 'region', label: 'a table' }],
  ['Domains table', { kind: 'table', label: 'Domains', row: 'first' }],
  ['Domains table row', { kind: 'table', label: 'Domains', row: 'last' }],
  ['row containing {x}', { kind: 'row', text: text('a table', true) }],
  ['footer', { kind: 'footer' }],
  ['confirmation dialog', { kind: 'dialog' }],
])('the context "%s" gets its kind before its value', (phrase, scope) => {
  expect(parseScopeTemplate(phrase).bind(() => 'a table')).toEqual({
    ...scope,
    ...('label' in scope && phrase.includes('{x}') && { text: { value: scope.label, hasParameter: true } }),
    source: phrase.replace('{x}', 'a table'),
  });
});
