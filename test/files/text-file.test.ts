import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTextFile } from '../../src/files/text-file.js';
import { tempFolder } from '../support/cli.js';

const TEXT = 'name: café €\nport: 80\n';
const read = (content, options) => readTextFile(join(tempFolder({ 'a.txt': content }), 'a.txt'), options);

test.each([
  ['a BOM', `\ufeff${TEXT}`],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR', TEXT.replaceAll('\n', '\r')],
  ['UTF-16 LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['UTF-16 LE and no BOM', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16 BE and no BOM', Buffer.from(TEXT, 'utf16le').swap16()],
])('a file with %s reads like a clean one', (_, content) => {
  expect(read(content)).toBe(TEXT);
});

test('Windows-1252 is read where it is asked for, and refused with its line elsewhere', () => {
  const bytes = Buffer.from('a\ncaf\xe9 \x80', 'latin1');
  expect(read(bytes, { windows1252: true })).toBe('a\ncafé €');
  expect(() => read(bytes)).toThrow(/a\.txt:2: The text is not UTF-8/);
});

test.each(['PASSWORD=pässword', 'a: é', 'name\nniño', 'name\nÀ la carte'])(
  'the short text %j is not taken for another encoding',
  (text) => {
    for (const encoding of ['utf8', 'latin1', 'utf16le'])
      expect(read(Buffer.from(text, encoding), { windows1252: true })).toBe(text);
  },
);

test('what cannot be read is refused with its cause', () => {
  expect(() => readTextFile(join(tempFolder(), 'none'))).toThrow(/none: There is no such file/);
  expect(() => readTextFile(tempFolder())).toThrow(/a folder/);
  expect(() => read(Buffer.from([1, 0, 0, 2, 0, 0]))).toThrow(/not a text file/);
  expect(() => read('12345', { maxBytes: 4 })).toThrow(/size limit is 4 bytes/);
  expect(read('1234', { maxBytes: 4 })).toBe('1234');
});
