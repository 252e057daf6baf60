import { renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashSources, isBuiltFrom, markBuilt } from '../../scripts/build-state.mjs';
import { ROOT, tempFolder } from '../support/cli.js';

const SOURCES = [
  'src/injected/main.ts',
  'schemas/workflow.schema.json',
  'fixtures/console/app/main.ts',
  'scripts/build/injected.mjs',
  'package-lock.json',
];

const isUpToDate = (root) => isBuiltFrom(root, hashSources(root));

function builtProject() {
  const root = tempFolder(Object.fromEntries([...SOURCES, 'dist/cli.js', 'test/a.ts'].map((name) => [name, 'old'])));
  markBuilt(root, hashSources(root));
  return root;
}

test('the tests run on a build of the present sources', () => {
  expect(isUpToDate(ROOT)).toBe(true);
});

test.each(SOURCES)('a build is stale once %s has changed', (name) => {
  const root = builtProject();
  writeFileSync(join(root, name), 'new');
  expect(isUpToDate(root)).toBe(false);
});

test.each([
  ['a source is deleted', (root) => rmSync(join(root, SOURCES[0]))],
  ['a source is renamed', (root) => renameSync(join(root, SOURCES[0]), join(root, 'src/injected/other.ts'))],
  ['dist/ is gone', (root) => rmSync(join(root, 'dist'), { recursive: true })],
])('a build is stale when %s', (_what, change) => {
  const root = builtProject();
  change(root);
  expect(isUpToDate(root)).toBe(false);
});

test('a changed test, or a source saved as it was, calls for no build', () => {
  const root = builtProject();
  writeFileSync(join(root, 'test/a.ts'), 'new');
  utimesSync(join(root, SOURCES[0]), new Date(), new Date(Date.now() + 60_000));
  expect(isUpToDate(root)).toBe(true);
});
