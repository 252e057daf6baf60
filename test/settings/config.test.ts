import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { ROOT, tempFolder } from '../support/cli.js';

/** In a plain Node process, because vitest replaces the module loader that this is all about. */
function load(files) {
  const cwd = tempFolder(files);
  const outfile = join(tempFolder(), 'config.mjs');
  buildSync({
    entryPoints: [join(ROOT, 'src/settings/config.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
  const source = `const { loadConfig } = await import('${pathToFileURL(outfile)}');
    console.log(JSON.stringify(await loadConfig().catch(({ code, message }) => ({ code, message }))));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', source], { cwd, encoding: 'utf8' }));
}

describe.each([
  ['no package.json', {}],
  ['"type": "module"', { 'package.json': '{"type": "module"}' }],
  ['"type": "commonjs"', { 'package.json': '{"type": "commonjs"}' }],
])('in a folder with %s', (_name, folder) => {
  test.each([
    ['export default', '\uFEFFexport default { run: { timeout: 5 } };\r\n'],
    ['module.exports', "module.exports = { run: { timeout: require('node:path').sep.length + 4 } };"],
    ['a re-export', "export { default } from './base.mjs';"],
    ['an import', "import { timeout } from './shared.js';\nexport default { run: { timeout } };"],
  ])('loads a config with %s', (_style, source) => {
    const files = {
      ...folder,
      'catwalk.config.js': source,
      'shared.js': 'export const timeout = 5;',
      'base.mjs': 'export default { run: { timeout: 5 } };',
    };
    expect(load(files)).toEqual({ run: { timeout: 5 } });
  });
});

test('reads a config that was saved as UTF-16', () => {
  const source = Buffer.from("\uFEFFexport default { run: { catalog: 'é' } };", 'utf16le');
  expect(load({ 'catwalk.config.js': source })).toEqual({ run: { catalog: 'é' } });
});

test('no config is an empty one', () => {
  expect(load({})).toEqual({});
});

test('keeps the keys of others, drops unset values and reads param as the flag does', () => {
  const source = "export default { agent: { claude: {} }, run: { baseUrl: process.env.UNSET, param: ['a=1', 'a=2'] } }";
  expect(load({ 'catwalk.config.js': source })).toEqual({ agent: { claude: {} }, run: { params: { a: ['1', '2'] } } });
});

test('names every unknown or ill-typed setting at once', () => {
  const source = "export default { run: { 'base-url': 'x', timeout: '5s', headed: 1 } }";
  const { code, message } = load({ 'catwalk.config.js': source });
  expect(code).toBe('invalid_config');
  expect(message).toMatch(/run.base-url is not a setting. Did you mean "baseUrl"/);
  expect(message).toMatch(/run.timeout must be a whole number.*\n.*run.headed must be true or false/);
});

test.each([
  ['a syntax error', 'export default {\n  run: {\n    a: ,\n  } }', /config.js:3: cannot be loaded: Unexpected token/],
  ['an error that it throws', '\nexport default missing;', /config.js:2: cannot be loaded: missing is not defined/],
  ['an error in a script', '\n\nmodule.exports = missing;', /config.js:3: cannot be loaded: missing is not defined/],
  ['no default export', 'export const run = {};', /expected an object, as in: export default/],
])('explains %s', (_name, source, message) => {
  expect(load({ 'catwalk.config.js': source }).message).toMatch(message);
});
