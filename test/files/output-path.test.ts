import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkOutputFile, writePrivateFile } from '../../src/files/output-path.js';
import { tempFolder } from '../support/cli.js';

test('checking a path makes its folder, and neither leaves a file nor empties one', () => {
  const folder = tempFolder({ 'old.html': 'kept' });
  checkOutputFile(join(folder, 'old.html'), '--report');
  checkOutputFile(join(folder, 'a/b/new.html'), '--report');
  expect([readFileSync(join(folder, 'old.html'), 'utf8'), readdirSync(join(folder, 'a/b'))]).toEqual(['kept', []]);
});

test('a private file replaces one that others could read, and goes where a link leads', () => {
  const folder = tempFolder({ 'state.json': 'old' });
  const [file, link] = [join(folder, 'state.json'), join(folder, 'link.json')];
  symlinkSync(file, link);
  writePrivateFile(link, 'new');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o600]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});
