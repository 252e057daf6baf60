import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { isProcessRunning } from '../../../core/programs.js';
import { digestOf } from './sessions.js';

/** In a container each run may have the same process id, so a file alone does not show that we hold a session. */
const heldHere = new Set<string>();

/**
 * Keeps a run that is still going from being resumed beside itself. Each process leaves its own file before it looks
 * for those of others, so of two that start at once at most one goes on. Returns the function that unlocks.
 * Not proper-lockfile: it goes by age, so it refuses a run that was just killed, and frees one whose node is blocking.
 */
export function lockSession(folder: string, finalFolder = folder): () => void {
  const prefix = `.lock-${digestOf(hostname())}-`;
  const own = `${prefix}${process.pid}`;
  if (heldHere.has(finalFolder)) throw inUse(folder, own, process.pid);
  writeFileSync(join(folder, own), '');
  for (const name of readdirSync(folder).filter((file) => file.startsWith('.lock-') && file !== own)) {
    const pid = name.startsWith(prefix) ? Number(name.slice(prefix.length)) : undefined;
    const isLive = pid !== undefined && isProcessRunning(pid);
    rmSync(join(folder, isLive ? own : name), { force: true });
    if (isLive) throw inUse(folder, name, pid);
  }
  heldHere.add(finalFolder);
  return () => {
    if (heldHere.delete(finalFolder)) rmSync(join(finalFolder, own), { force: true });
  };
}

function inUse(folder: string, lock: string, pid: number): InputError {
  const message = `The run ${basename(folder)} is still going, in process ${pid}. If it is not, delete ${join(folder, lock)}.`;
  return new InputError('session_in_use', message);
}
