import { chmodSync, constants, copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { codeOf } from '../core/errors.js';

/** Calls `create` with the name, then with `name-2.ext` and so on, until it finds no file in its way. */
function underFreeName(folder: string, name: string, create: (path: string) => void): string {
  const { name: stem, ext } = parse(basename(name).replace(/^\.+/, '') || 'download');
  mkdirSync(folder, { recursive: true });
  for (let count = 1; ; count++) {
    const path = join(folder, count === 1 ? stem + ext : `${stem}-${count}${ext}`);
    try {
      create(path);
      return path;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** Moves a file into the folder, for its owner alone and never over another file. Gives its new path. */
export function keepFile(source: string, folder: string, name: string): string {
  // A copy takes the mode of its source.
  chmodSync(source, 0o600);
  const path = underFreeName(folder, name, (free) => copyFileSync(source, free, constants.COPYFILE_EXCL));
  rmSync(source, { force: true });
  return path;
}

/** As `keepFile`, for content that is in memory. */
export function keepContent(content: Uint8Array, folder: string, name: string): string {
  return underFreeName(folder, name, (free) => writeFileSync(free, content, { mode: 0o600, flag: 'wx' }));
}
