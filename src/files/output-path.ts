import { accessSync, constants, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import { sortableId } from './work-folder.js';

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENOTDIR: 'a part of the path is a file',
  EEXIST: 'a part of the path is a file',
  ENOENT: 'its folder takes no new files',
  ENAMETOOLONG: 'the name is too long',
  ENOSPC: 'the disk is full',
};

/** Refuses a file that could not be written later, and makes its folder. A file that is there stays as it is. */
export function checkOutputFile(file: string, flag: string): void {
  refuseOnError(file, flag, () => {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[/\\])$/.test(file)) throw new Error('it names a folder, not a file');
    if (existing) accessSync(file, constants.W_OK);
    else probeFolder(dirname(file));
  });
}

/** Refuses a folder in which files could not be written later, and makes it. */
export function checkOutputFolder(folder: string, flag: string): void {
  refuseOnError(folder, flag, () => probeFolder(folder));
}

/** Writes a file that only its owner can read, whole or not at all. */
export function writePrivateFile(path: string, content: string): void {
  writeFileAtomic(path, content, 0o600);
}

/**
 * Writes a file whole or not at all.
 * Not write-file-atomic: after a partial write, as on a full disk, it puts the cut-off file in place with no error.
 */
export function writeFileAtomic(path: string, content: string | Uint8Array, mode = 0o666): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A rename would replace a pipe, a device or a link with a plain file, so those are written through.
  if (existing && !existing.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const file = existing ? realpathSync(path) : path;
  const draft = join(dirname(file), `.${sortableId()}.draft`);
  try {
    writeFileSync(draft, content, { mode, flag: 'wx' });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Really writes, because `access` says yes to root even where no file can be made. */
function probeFolder(folder: string): void {
  makeFolder(resolve(folder));
  const probe = join(folder, `.catwalk-probe-${process.pid}`);
  writeFileSync(probe, '');
  rmSync(probe);
}

/** Node's own recursive `mkdir` never returns on a file system that answers ENOENT, as /proc does. */
function makeFolder(folder: string): void {
  if (statSync(folder, { throwIfNoEntry: false })) return;
  makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function refuseOnError(path: string, flag: string, check: () => void): void {
  try {
    check();
  } catch (error) {
    const reason = REASONS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new InputError('unwritable_output', `${flag}: cannot write to ${path}: ${reason}.`, { cause: error });
  }
}
