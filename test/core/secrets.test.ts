import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endsInSecretWord, isSecretName, isSecretVariable, Secrets } from '../../src/core/secrets.js';
import { escapeCssName, escapeCssString, quoteText, quoteXPath } from '../../src/selectors/quote.js';

function masker(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
}

const ENCODERS = {
  plain: (text) => text,
  url: encodeURIComponent,
  'url, twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  'url, in part': encodeURI,
  form: (text) => new URLSearchParams({ '': text }).toString().slice(1),
  json: (text) => JSON.stringify(text).slice(1, -1),
  'json in ASCII': (text) => text.replace(/[^\w ]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`),
  html: (text) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;').replaceAll("'", '&#39;'),
  base64: (text) => Buffer.from(text).toString('base64'),
  base64url: (text) => Buffer.from(text).toString('base64url'),
  hex: (text) => Buffer.from(text).toString('hex'),
  selector: (text) => quoteText(text).slice(1, -1),
  'selector in JSON': (text) => JSON.stringify(quoteText(text).slice(1, -1)).slice(1, -1),
  'CSS name': escapeCssName,
  'CSS string': escapeCssString,
  folded: (text) => text.replace(/\s+/g, ' '),
  'upper case': (text) => text.toUpperCase(),
  decomposed: (text) => text.normalize('NFD'),
};

test.each(Object.keys(ENCODERS))('a secret is masked as %s', (name) => {
  const middle = fc.string({ unit: fc.constantFrom(...'aZ9 \n\t\\\'"&<%+/=.(*é😀'), maxLength: 20 });
  const property = fc.property(middle, (text) => {
    const secret = `kq7${text}x2w`;
    expect(masker(secret).mask(`[${ENCODERS[name](secret)}]`)).toBe('[***]');
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test('a secret is masked inside longer base64, and in XPath', () => {
  const secret = `it's "hunter2"`;
  for (const user of ['a', 'ab', 'abc'])
    expect(masker(secret).mask(btoa(`${user}:${secret}!`))).toMatch(/^.{2,6}\*\*\*.{0,6}$/);
  expect(masker(secret).mask(quoteXPath(secret))).toBe("concat('***')");
});

test('overlapping secrets are both masked whole', () => {
  expect(masker('abcdef', 'defghi', 'abc').mask('<abcdefghi>')).toBe('<***>');
});

test('a long secret is masked whole, and where it is cut short', () => {
  const key = Array.from({ length: 60 }, (_, line) => `line-${line}-of-a-key`).join('\n');
  expect(masker(key).mask(`<${JSON.stringify(key)}>`)).toBe('<"***">');
  expect(masker(key).mask(`saw ${key.slice(0, 100)}…`)).not.toContain('line-');
});

test('a very short secret is masked as a word only, and a verdict is never masked', () => {
  expect(masker('a').mask('a table')).toBe('*** table');
  expect(masker('pass').maskDeep({ status: 'pass', seen: ['pass'] })).toEqual({ status: 'pass', seen: ['***'] });
});

test('a name says secret in any style', () => {
  const names = [
    'password',
    'dbPassword',
    'apiKey',
    'API-KEY',
    'access_key_id',
    'client_secret',
    'kubeconfig',
    'api_token',
  ];
  expect(names.filter(isSecretName)).toEqual(names);
  expect(['name', 'key', 'secretary', 'tokenizer', 'credential_name'].filter(isSecretName)).toEqual([]);
});

test.each([
  ['accessToken', true, true, true],
  ['AWS_SECRET_KEY', true, true, true],
  ['nextPageToken', true, true, false],
  ['max_tokens', true, true, false],
  ['secretName', true, true, false],
  ['STRIPE_KEY', false, true, false],
  ['GH_PAT', false, true, false],
  ['KEYBOARD', false, false, false],
])('%s is secret as a name: %s, as a variable: %s, in what a node produces: %s', (name, ...verdicts) => {
  expect([isSecretName(name), isSecretVariable(name), endsInSecretWord(name)]).toEqual(verdicts);
});
