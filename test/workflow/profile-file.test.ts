import { join } from 'node:path';
import { expect, test } from 'vitest';
import schema from '../../schemas/site.schema.json';
import { generateSchemas } from '../../scripts/schemas/generate.js';
import { readProfile } from '../../src/workflow/profile-file.js';
import { completeProfile } from '../../src/workflow/site-profile.js';
import { tempFolder } from '../support/cli.js';

const read = (text) =>
  readProfile(join(tempFolder({ 'site.yaml': `schema: urn:catwalk:site:v1\n${text}` }), 'site.yaml'));
const sources = (selectors) => selectors.map(({ source }) => source);

test('the published schema is up to date with the table (if not, run: npx tsx scripts/schemas/update.ts)', () => {
  expect(schema).toEqual(generateSchemas().site);
});

test('a stored profile that lacks a key gets its empty value, and keeps the rest', () => {
  const profile = read('next_page: .next');
  const { polls: _polls, ...stored } = JSON.parse(JSON.stringify(profile));
  expect(completeProfile(stored)).toEqual({ ...profile, polls: [] });
});

test('a profile adds to the built-in one, unless it extends none', () => {
  const added = read('busy: .spinner\norigins: [login.example.com]');
  expect(sources(added.busy)).toEqual(['[aria-busy="true"]', '.loading-indicator', '.spinner']);
  expect(added).toMatchObject({ nameColumn: 'Name', origins: ['https://login.example.com'] });
  const alone = read('extends: none\nbusy: [.spinner]');
  expect([sources(alone.busy), alone.errors, alone.reads, alone.nameColumn]).toEqual([['.spinner'], [], [], undefined]);
});

test('row_match pairs a column with a parameter, and takes nothing else', () => {
  expect(read('extends: none\nrow_match: {Project: "{project}"}').rowMatch).toEqual([
    { column: 'Project', parameter: 'project' },
  ]);
  expect(() => read('row_match: {Project: demo}')).toThrow(/site\.yaml:2.*is not a parameter/s);
});

test('in a read, * stays within a segment and ** crosses them', () => {
  const { reads } = read('extends: none\nreads: ["post /api/*/v1.0", "/poll/**"]');
  const matching = ({ path }) =>
    ['/api/a/v1.0', '/api/a/b/v1.0', '/api/a/v1x0', '/poll', '/poll/a/b', '/polls'].filter((p) =>
      new RegExp(path).test(p),
    );
  expect(reads.map(({ method }) => method)).toEqual(['POST', undefined]);
  expect(reads.map(matching)).toEqual([['/api/a/v1.0'], ['/poll', '/poll/a/b']]);
});

test.each([
  ['/api/**.json', '/api/a/b.json', true],
  ['/api/query**', '/api/query/a', true],
  ['/api/*', '/api/', true],
  ['/api/*', '/api/a/', false],
])('the read %s against %s is %s', (pattern, path, matches) => {
  expect(new RegExp(read(`extends: none\nreads: ${pattern}`).reads[0].path).test(path)).toBe(matches);
});

test.each([
  ['error: [a]', /site.yaml:2:1: .*unknown key "error". Did you mean "errors"/],
  ['login: #form', /site.yaml:2:.*but is empty.*double quotes/],
  ["busy:\n  - a\n  - text('b", /site.yaml:4:5: .*unclosed quote/],
  ['reads: [PSOT /a]', /not a request pattern/],
  ['origins: ["ftp://a.example"]', /not an origin/],
])('refuses %j with its place', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
