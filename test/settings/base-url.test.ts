import { expect, test } from 'vitest';
import { resolveBaseUrl } from '../../src/settings/base-url.js';

test.each([
  ['a flag beats a variable', ['a.test', { F5XC_API_URL: 'b.test' }], 'https://a.test'],
  ['a variable beats the config', [undefined, { XCSH_API_URL: 'b.test' }, 'c.test'], 'https://b.test'],
  [
    'CATWALK_ beats F5XC_, and keeps its path',
    [undefined, { CATWALK_BASE_URL: 'c.test/api', F5XC_API_URL: 'a.test' }],
    'https://c.test/api',
  ],
  ['F5XC_ beats XCSH_', [undefined, { F5XC_API_URL: 'a.test', XCSH_API_URL: 'b.test' }], 'https://a.test'],
  ['an empty variable is unset', [undefined, { F5XC_API_URL: '' }, 'c.test/'], 'https://c.test'],
  ["a variable's final /api goes", [undefined, { F5XC_API_URL: 'https://a.test/api/' }], 'https://a.test'],
  ['a host named api stays', [undefined, { F5XC_API_URL: 'http://api' }], 'http://api'],
  ['a path prefix stays', ['http://a.test:81/console/', {}], 'http://a.test:81/console'],
  ['a port is no scheme', ['localhost:8443', {}], 'https://localhost:8443'],
  ['there may be none', [undefined, {}], undefined],
])('%s', (_name, args, expected) => {
  expect(resolveBaseUrl(...args)).toBe(expected);
});

test.each(['', 'ftp://a.test', 'file:///tmp', '/web', 'not a host'])('refuses "%s"', (text) => {
  expect(() => resolveBaseUrl(text, {})).toThrow(/no http\(s\) address/);
});

test('refuses a password in the address without repeating it', () => {
  expect(() => resolveBaseUrl('https://me:hunter2@a.test', {})).toThrow(/^(?!.*hunter2).*catwalk login/);
});
