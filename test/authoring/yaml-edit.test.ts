import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { editYaml, unifiedDiff } from '../../src/authoring/yaml-edit.js';
import { readTextAsSaved } from '../../src/files/text-file.js';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'yaml-edit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('editYaml', () => {
  it.each([
    ['a plain value', '- a:   old   # why\n', 'new', '- a:   new   # why\n'],
    ['single quotes', "- a: 'old'\n", "it's", "- a: 'it''s'\n"],
    ['double quotes', '- a: "old"\n', 'new', '- a: "new"\n'],
    ['text that needs quotes', '- a: old\n', 'x: #y', '- a: "x: #y"\n'],
    ['a placeholder', '- a: old\n', '{name}', '- a: "{name}"\n'],
    ['an unquoted placeholder', '- a: {name}\n  b: {id}\n', 'new', '- a: new\n  b: {id}\n'],
    ['a comma in a flow map', '- { a: old, b: 1 }\n', 'x, y', '- { a: "x, y", b: 1 }\n'],
    ['a folded block', '- a: >- # why\n    old\n    text\n\n  b: 1\n', 'new', '- a: >- # why\n    new\n\n  b: 1\n'],
    ['a block that ends in a line break', '- a: | # why\n    old\n  b: 1\n', 'new', '- a: new # why\n  b: 1\n'],
    ['an empty value', '- a: # why\n  b: 1\n', 'new', '- a: new # why\n  b: 1\n'],
    ['a new key', '- b: 1 # why\n  then:\n    - c: 2\n', 'new', '- b: 1 # why\n  a: new\n  then:\n    - c: 2\n'],
    ['a new key in JSON', '[{\n\t"b": 1\n}]', 'new', '[{\n\t"b": 1,\n\t"a": "new"\n}]'],
    ['a byte-order mark and CRLF', '\ufeff- b: 1\r\n', 'new', '\ufeff- b: 1\r\n  a: new\r\n'],
    ['line ends of CR alone', '- b: 1\r  c: 2\r', 'new', '- b: 1\r  c: 2\r  a: new\r'],
    ['a removed line', '- b: 1\r\n  a: old\r\n  c: 2\r\n', undefined, '- b: 1\r\n  c: 2\r\n'],
    ['a removed first key', '- a: old\n  b: 1\n', undefined, '- b: 1\n'],
    ['the comment of a removed key', '- b: 1\n  a: old # why\n- c: 2\n', undefined, '- b: 1\n  # why\n- c: 2\n'],
    ['a removed key of a flow map', '- { b: 1, a: old }', undefined, '- { b: 1 }'],
    ['an alias, which is replaced', '- b: &x old\n  a: *x\n', 'new', '- b: &x old\n  a: new\n'],
    ['an anchor that nothing uses', '- a: &x old\n', 'new', '- a: &x new\n'],
  ])('keeps the rest of the file with %s', (_, before, value, after) => {
    expect(editYaml(before, [{ path: [0, 'a'], value }])).toBe(after);
  });

  it('puts a new key behind the one that is named', () => {
    expect(editYaml('a: 1\nc: 3\n', [{ path: ['b'], value: 'x', after: 'a' }])).toBe('a: 1\nb: x\nc: 3\n');
  });

  it('overrides a merged key in that step alone', () => {
    const text = '- &x { a: old }\n- <<: *x\n';
    expect(editYaml(text, [{ path: [1, 'a'], value: 'new' }])).toBe(`${text}  a: new\n`);
  });

  it.each([
    ['- a: &x old\n- a: *x\n', 0, 'new'],
    ['- a: &x old\n  b: 1\n- a: *x\n', 0, undefined],
    ['- &x { a: old }\n- *x\n', 0, 'new'],
    ['- &x { a: old }\n- *x\n', 1, 'new'],
    ['- &x { a: old }\n- <<: *x\n', 0, 'new'],
    ['- &x { a: old }\n- <<: *x\n', 1, undefined],
  ])('refuses what an anchor shares in %j, item %i', (text, index, value) => {
    expect(() => editYaml(text, [{ path: [index, 'a'], value }])).toThrow(/Cannot change \d\.a: .* YAML anchor/);
  });

  it('refuses a path that leads to no map', () => {
    expect(() => editYaml('- a: 1\n', [{ path: [3, 'a'], value: 'x' }])).toThrow('the file has no map there');
  });

  it('gives the old data with just that change, and keeps every comment', () => {
    const pieces = [...'ab :#\'"{}[],-|>&*!\\\n\té', 'true', '007', "button:text('Add')"];
    const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
    const key = fc.constantFrom('id', 'selector', 'context', 'wait_for');
    const style = fc.record({
      collectionStyle: fc.constantFrom('block', 'flow'),
      defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL'),
      defaultKeyType: fc.constantFrom('PLAIN', 'QUOTE_DOUBLE'),
      indent: fc.constantFrom(2, 4),
    });
    const steps = fc.array(
      fc.dictionary(
        key,
        text.map((value) => `x${value}x`),
      ),
      { minLength: 2, maxLength: 2 },
    );
    const edit = fc.record({
      path: fc.tuple(fc.constant('steps'), fc.nat(1), key),
      value: fc.option(text, { nil: undefined }),
    });
    const edits = fc.array(edit, { maxLength: 3 });
    const property = fc.property(steps, style, fc.constantFrom('\n', '\r\n'), edits, (steps, style, eol, edits) => {
      const before = `# head\n${stringify({ steps }, style)}# foot\n`.replaceAll('\n', eol);
      const expected = parse(before);
      for (const { path, value } of edits) expected.steps[path[1]][path[2]] = value;
      const after = editYaml(before, edits);
      expect(parse(after)).toEqual(expected);
      expect(after.startsWith(`# head${eol}`) && after.endsWith(`${eol}# foot${eol}`)).toBe(true);
      expect(after.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
    });
    fc.assert(property, { seed: 14, numRuns: 400 });
  });

  it.each([
    ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16 with no mark', (text) => Buffer.from(text, 'utf16le').swap16()],
  ])('gives a file back in %s', (_, save) => {
    const file = join(scratch(), 'a.yaml');
    writeFileSync(file, save('a: old\r\nb: é\r\n'));
    const { text, encode } = readTextAsSaved(file);
    expect(encode(editYaml(text, [{ path: ['a'], value: 'new' }]))).toEqual(save('a: new\r\nb: é\r\n'));
  });
});

describe('unifiedDiff', () => {
  it.each([
    ['a.yaml', 'a: old\nb: 1\n'],
    ['my file.yaml', '\ufeffa: old\r\nb: 1\r\n'],
    ['é.yaml', 'b: 1\na: old'],
  ])('is taken by git apply for %s', (file, before) => {
    const cwd = scratch();
    const after = before.replace('old', 'new');
    writeFileSync(join(cwd, file), before);
    const input = unifiedDiff(file, before, after);
    execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '--whitespace=nowarn'], { cwd, input });
    expect(readFileSync(join(cwd, file), 'utf8')).toBe(after);
  });

  it('is empty when nothing changed', () => {
    expect(unifiedDiff('a.yaml', 'a: 1\n', 'a: 1\n')).toBe('');
  });
});
