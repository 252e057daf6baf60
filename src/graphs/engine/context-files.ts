import { statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isRecord } from '../../core/data-path.js';
import { InputError } from '../../core/errors.js';
import { readTextFile } from '../../files/text-file.js';
import type { StateValues } from './state.js';

const DEFAULT_FILENAMES = ['CONTEXT.md', 'AGENTS.md'];

export interface LoadedContext {
  /** For `state.context`: `files`, and each discovered module under its key. */
  values: StateValues;
  /** What goes before every prompt. */
  text: string;
}

/** Reads the context files of each folder from `cwd` down to the spec's. */
export async function loadContext(cwd: string, specPath: unknown, settings: StateValues): Promise<LoadedContext> {
  const { filenames = DEFAULT_FILENAMES, discovery = {} } = settings;
  if (
    !Array.isArray(filenames) ||
    !isRecord(discovery) ||
    ![...filenames, ...Object.values(discovery)].every((name) => typeof name === 'string')
  ) {
    throw new InputError(
      'invalid_config',
      "The config's context.filenames and context.discovery must hold file names.",
    );
  }
  const folders = foldersDownTo(cwd, typeof specPath === 'string' ? dirname(resolve(cwd, specPath)) : cwd);
  const existing = (names: string[]) =>
    folders.flatMap((folder) => names.map((name) => resolve(folder, name))).filter(isFile);

  const files = existing(filenames).map((file) => ({ path: relative(cwd, file), text: readTextFile(file) }));
  const values: StateValues = { files };
  const parts = files.map(({ text }) => text.trim());
  for (const [key, name] of Object.entries(discovery)) {
    for (const file of existing([String(name)])) values[key] = merge(values[key], await loadDiscovered(file));
    if (values[key] !== undefined) parts.push(`${key}: ${JSON.stringify(values[key], null, 2)}`);
  }
  return { values, text: parts.filter(Boolean).join('\n\n') };
}

function foldersDownTo(root: string, folder: string): string[] {
  const path = relative(root, folder);
  if (path === '') return [root];
  if (path.split(sep)[0] === '..' || isAbsolute(path)) return [root, folder];
  const segments = path.split(sep);
  return [root, ...segments.map((_, index) => join(root, ...segments.slice(0, index + 1)))];
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

async function loadDiscovered(file: string): Promise<unknown> {
  if (!/\.[cm]?js$/.test(file)) return readTextFile(file);
  const { importUserModule } = await import('../../files/user-module.js');
  const exported = await importUserModule(file, 'invalid_context');
  return exported.default ?? { ...exported };
}

function merge(outer: unknown, inner: unknown): unknown {
  return typeof outer === 'object' && typeof inner === 'object' ? { ...outer, ...inner } : inner;
}
