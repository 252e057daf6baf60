import { realpathSync, statSync } from 'node:fs';
import * as nodeModule from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import type { ErrorCode } from '../core/error-codes.js';
import { InputError, messageOf } from '../core/errors.js';
import { formatLocation } from '../core/location.js';
import { readTextFile } from './text-file.js';

export type ModuleExports = Record<string, unknown>;

const MODULE_SYNTAX = /(?:^|;|\*\/)\s*(?:export\s*[{*]|export\s+\w|import\s*[{*'"]|import\s+\w)/m;

/**
 * A loader hook with two jobs. It treats a user's `.js` file as a module if it has `import` or `export`, whatever the
 * nearest package.json says. And it resolves `catwalk-runner` to the running copy, so that the package need not be
 * installed beside the file, and both sides share one skill registry.
 */
const FORMAT_HOOK = `
import { readFileSync } from 'node:fs';
export function resolve(specifier, context, next) {
  const isOurs = /^catwalk-runner($|\\/)/.test(specifier);
  return next(specifier, isOurs ? { ...context, parentURL: ${JSON.stringify(import.meta.url)} } : context);
}
export function load(url, context, next) {
  const file = new URL(url);
  if (file.protocol !== 'file:' || !file.pathname.endsWith('.js') || url.includes('/node_modules/')) return next(url, context);
  const source = readFileSync(file, 'utf8');
  return ${MODULE_SYNTAX}.test(source) ? { format: 'module', source, shortCircuit: true } : next(url, context);
}`;
let isHookRegistered = false;

/**
 * Imports a user's JavaScript file, written with `export` or with `module.exports`, whatever "type" the package.json
 * above it has. A file that cannot be loaded gives an `InputError` with `code`, and with the line where it is known.
 * Not jiti: it adds 60 to 200 ms to every command that reads a config, and caches the file's text, secrets included.
 */
export async function importUserModule(file: string, code: ErrorCode): Promise<ModuleExports> {
  const source = readTextFile(file);
  try {
    const path = realpathSync(file);
    const isModule = path.endsWith('.mjs') || MODULE_SYNTAX.test(source);
    return isModule ? await importModule(path, source) : evaluateScript(path, source);
  } catch (error) {
    const line = await lineOf(error, file, source);
    throw new InputError(code, `${formatLocation({ file, line })}: cannot be loaded: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

function importModule(path: string, source: string): Promise<ModuleExports> {
  // The hook costs a thread and tens of milliseconds, which a file that imports or re-exports nothing can do without.
  if (!/\b(import|from)\b/.test(source)) return import(asDataUrl(`${source}\n//# sourceURL=${pathToFileURL(path)}`));
  if (!isHookRegistered) nodeModule.register?.(asDataUrl(FORMAT_HOOK));
  isHookRegistered = true;
  return import(`${pathToFileURL(path)}?modified=${statSync(path).mtimeMs}`);
}

function asDataUrl(source: string): string {
  return `data:text/javascript;base64,${Buffer.from(source).toString('base64')}`;
}

function evaluateScript(path: string, source: string): ModuleExports {
  const module = { exports: {} };
  const scope = { module, exports: module.exports, require: nodeModule.createRequire(path) };
  const names = [...Object.keys(scope), '__filename', '__dirname'];
  compileFunction(source, names, { filename: path })(...Object.values(scope), path, dirname(path));
  return { ...module.exports, default: module.exports };
}

async function lineOf(error: unknown, file: string, source: string): Promise<number | undefined> {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const places = [resolve(file), pathToFileURL(file).href];
  const after = places.map((place) => stack.split(place)[1]).find((rest) => rest !== undefined);
  const line = after?.match(/^(?:\?[^:]*)?:(\d+)/)?.[1];
  if (line !== undefined) return Number(line);
  if (!(error instanceof SyntaxError)) return undefined;
  // A module's syntax error carries no place, but Node's own check prints one.
  const { spawnSync } = await import('node:child_process');
  const check = spawnSync(process.execPath, ['--input-type=module', '--check'], { input: source, encoding: 'utf8' });
  return Number(check.stderr.match(/^\[stdin\]:(\d+)/m)?.[1]) || undefined;
}
