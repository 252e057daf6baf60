import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.js';

const IGNORE_FILE = `# What runs produce. Your own source here (graph.js, nodes/, graphs/) is not listed.
/runs/
/sessions/
/suites/
/memory/
`;

type Product = 'runs' | 'sessions' | 'suites' | 'memory';

/** Makes `.catwalk/<product>/<segments>` under `cwd`, and returns its path. */
export function workFolder(cwd: string, product: Product, ...segments: string[]): string {
  const folder = join(cwd, '.catwalk', product, ...segments);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(cwd, '.catwalk', '.gitignore'), IGNORE_FILE, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  return folder;
}

/** An id that sorts by time, and differs between runs that start at once. */
export function sortableId(now = new Date()): string {
  const time = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${time}-${Math.random().toString(36).slice(2, 8).padEnd(6, '0')}`;
}

/** A user's text as one path segment, which cannot lead out of its folder. */
export function safeFileName(text: string): string {
  const name = text.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+|\.+$/g, '');
  return [...name].slice(0, 60).join('') || 'unnamed';
}
