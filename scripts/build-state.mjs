// Records what dist/ was built from, so that a build which would change nothing can be left out.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE_FOLDERS = ['src', 'schemas', 'fixtures/console', 'scripts'];
const SOURCE_FILES = ['package-lock.json', 'tsconfig.json', 'tsconfig.types.json'];
const STAMP = 'dist/.built-from';

/**
 * A hash of the sources' names and contents. Unlike their dates, it also notices a file that was deleted or put back.
 * @param {string} root
 */
export function hashSources(root) {
  const inFolders = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const name of [...SOURCE_FILES, ...inFolders].sort()) {
    const path = join(root, name);
    // An editor's lock file can be a link that leads nowhere.
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`\0${name}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

/**
 * @param {string} root
 * @param {string} sources What `hashSources` gave before the build began.
 */
export function markBuilt(root, sources) {
  writeFileSync(join(root, STAMP), sources);
}

/**
 * @param {string} root
 * @param {string} sources
 */
export function isBuiltFrom(root, sources) {
  const stamp = join(root, STAMP);
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === sources;
}
