import { type BigIntStats, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

const LEFT_OUT = /(^|\/)(\.git|node_modules|\.catwalk\/(runs|sessions|suites|memory|\.gitignore))$/;
const LARGEST_FILE_BYTES = 32 * 2 ** 20;
const BYTES_PER_SNAPSHOT = 256 * 2 ** 20;
/** A file system's clock may be this coarse, so a file this young can change again and keep its stamp. */
const CLOCK_STEP_MS = 2000;

export interface FileVersion {
  stamp: string;
  isStampReliable: boolean;
  /** `link`, `executable` or `file`. */
  kind: string;
  /** The content, or a symbolic link's target. Absent if the file is too large to keep, or cannot be read. */
  content?: Buffer;
}

/** A workspace's files by their paths from it. */
export type Snapshot = ReadonlyMap<string, FileVersion>;

/**
 * Reads the workspace into memory, so that nothing is written and no git is needed. What has not changed since
 * `previous` is not read again. Synchronous, so that a watcher can ask for the files at any moment.
 */
export function takeSnapshot(root: string, previous?: Snapshot): Snapshot {
  const snapshot = new Map<string, FileVersion>();
  const settledBefore = Date.now() - CLOCK_STEP_MS;
  let room = BYTES_PER_SNAPSHOT;
  // The smallest first: if not all fit, source files are worth more than build products.
  for (const { path, stats } of listFiles(root).sort((a, b) => Number(a.stats.size - b.stats.size))) {
    const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
    const known = previous?.get(path);
    if (known?.stamp === stamp && known.isStampReliable) {
      snapshot.set(path, known);
      continue;
    }
    const fits = stats.size <= Math.min(LARGEST_FILE_BYTES, room);
    const content = fits ? readContent(join(root, path), stats) : undefined;
    room -= content?.length ?? 0;
    snapshot.set(path, { stamp, isStampReliable: stats.ctimeMs < settledBefore, kind: kindOf(stats), content });
  }
  return snapshot;
}

export function isSameVersion(a: FileVersion | undefined, b: FileVersion | undefined): boolean {
  if (a === b || a === undefined || b === undefined) return a === b;
  return a.content && b.content ? a.kind === b.kind && a.content.equals(b.content) : a.stamp === b.stamp;
}

function listFiles(root: string): { path: string; stats: BigIntStats }[] {
  const files = [];
  const folders = [''];
  for (const folder of folders) {
    for (const name of ifReadable(() => readdirSync(join(root, folder))) ?? []) {
      const path = folder + name;
      const stats = LEFT_OUT.test(path) ? undefined : ifReadable(() => lstatSync(join(root, path), { bigint: true }));
      if (stats?.isDirectory()) folders.push(`${path}/`);
      else if (stats?.isFile() || stats?.isSymbolicLink()) files.push({ path, stats });
    }
  }
  return files;
}

function kindOf(stats: BigIntStats): string {
  if (stats.isSymbolicLink()) return 'link';
  return stats.mode & 0o100n ? 'executable' : 'file';
}

function readContent(file: string, stats: BigIntStats): Buffer | undefined {
  return ifReadable(() => (stats.isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file)));
}

/** Files come and go while an agent works, and some are not ours to read. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
