import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readStorageFile } from '../../src/session/storage-file.js';
import { tempFolder } from '../support/cli.js';

const read = (data) => readStorageFile(join(tempFolder({ 's.json': JSON.stringify(data) }), 's.json'), 'Log in.');
const COOKIE = { name: 'sid', value: 'hunter2' };

test('a cookie gets its defaults, and an origin loses its path', () => {
  expect(
    read({
      cookies: [{ ...COOKIE, url: 'https://a.test/x', expires: null }],
      origins: [{ origin: 'https://a.test/x' }],
    }),
  ).toEqual({
    cookies: [{ ...COOKIE, domain: 'a.test', path: '/', expires: -1, httpOnly: false, secure: true, sameSite: 'Lax' }],
    origins: [{ origin: 'https://a.test', localStorage: [] }],
  });
});

test.each([
  [[COOKIE], 'The top level must be a map of keys and values, but is a list.'],
  [{}, 'expected the lists "cookies" and "origins".'],
  [{ cookies: [COOKIE] }, '"cookies[0]" needs a domain or a url.'],
  [{ cookies: ['hunter2'] }, '"cookies[0]" must be a map of keys and values, but is text.'],
  [{ origins: [{ origin: 'hunter2' }] }, '"origins[0].origin" is not a URL.'],
  [
    { origins: [{ origin: 'https://a.test', localStorage: [{ name: 'pin', value: 1234 }] }] },
    '"origins[0].localStorage[0].value" must be text, but is a number.',
  ],
])('%j is refused with its place and none of its values', (data, problem) => {
  expect(() => read(data)).toThrow(`s.json: ${problem} Log in.`);
});
