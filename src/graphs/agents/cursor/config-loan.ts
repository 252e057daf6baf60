import { linkSync, lstatSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { parseJson } from '../../../core/data-path.js';
import { codeOf } from '../../../core/errors.js';
import { onProcessExit } from '../../../core/exit-hooks.js';
import { isProcessRunning } from '../../../core/programs.js';

const RECORD = 'catwalk-loan.json';
const BACKUP_SUFFIX = '.before-catwalk';
const LENT_FILES = ['mcp.json', 'cli.json'];
const POLL_MS = 100;

/**
 * Written before anything is changed, so that the next run can undo what a killed one left. It is also the lock, held
 * for as long as its process lives. proper-lockfile would free it by age, while the agent still needs these files.
 */
const LoanRecord = z.object({
  version: z.literal(1),
  pid: z.number(),
  madeFolder: z.boolean().default(false),
  /** What was written in place of each file. */
  files: z.record(z.string(), z.string()),
});
type LoanRecord = z.output<typeof LoanRecord>;

const foldersInUse = new Set<string>();

/**
 * Puts our files in the workspace's `.cursor/`, with the user's own moved aside, and returns the function that puts
 * them back. Runs in one workspace take turns. `plan` is asked for the files when the user's are in place.
 */
export async function borrowConfig(
  workspace: string,
  plan: () => Map<string, object>,
  signal: AbortSignal,
): Promise<() => void> {
  const folder = join(workspace, '.cursor');
  for (; ; await delay(POLL_MS, undefined, { signal })) {
    signal.throwIfAborted();
    const earlier = readRecord(folder);
    if (earlier && isRunning(earlier, folder)) continue;
    if (earlier) putBack(folder, earlier);

    const files = [...plan()].map(([name, config]) => [name, `${JSON.stringify(config, null, 2)}\n`]);
    if (files.length === 0) return () => {};
    const madeFolder = mkdirSync(folder, { recursive: true }) !== undefined;
    const record: LoanRecord = { version: 1, pid: process.pid, madeFolder, files: Object.fromEntries(files) };
    if (claim(folder, record)) return lend(folder, record, signal);
  }
}

function claim(folder: string, record: LoanRecord): boolean {
  const draft = join(folder, `${RECORD}.${process.pid}`);
  try {
    writeFileSync(draft, JSON.stringify(record));
    // Linking is atomic, and fails if another run's record is already there.
    linkSync(draft, join(folder, RECORD));
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || (codeOf(error) === 'EEXIST' && readRecord(folder))) return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function lend(folder: string, record: LoanRecord, signal: AbortSignal): () => void {
  foldersInUse.add(folder);
  const forgetExit = onProcessExit(() => putBack(folder, record));
  let isLent = true;
  const giveBack = () => {
    if (!isLent) return;
    isLent = false;
    forgetExit();
    foldersInUse.delete(folder);
    putBack(folder, record);
  };
  // The files go back as soon as the signal fires, because the caller does not wait for the invocation to end.
  signal.addEventListener('abort', giveBack);
  try {
    for (const [name, text] of Object.entries(record.files)) {
      const file = join(folder, name);
      if (exists(file)) renameSync(file, file + BACKUP_SUFFIX);
      writeFileSync(file, text);
    }
  } catch (error) {
    giveBack();
    throw error;
  }
  return giveBack;
}

function putBack(folder: string, record: LoanRecord): void {
  for (const name of LENT_FILES.filter((lent) => lent in record.files)) {
    const file = join(folder, name);
    if (readText(file) === record.files[name]) rmSync(file);
    if (!exists(file + BACKUP_SUFFIX)) continue;
    // Someone changed our file meanwhile. The user's comes back, and the change is kept beside it.
    if (exists(file)) renameSync(file, `${file}.during-catwalk`);
    renameSync(file + BACKUP_SUFFIX, file);
  }
  rmSync(join(folder, RECORD), { force: true });
  try {
    if (record.madeFolder) rmdirSync(folder);
  } catch {
    // The agent has put something of its own there.
  }
}

function readRecord(folder: string): LoanRecord | undefined {
  return LoanRecord.safeParse(parseJson(readText(join(folder, RECORD)) ?? '')).data;
}

function isRunning({ pid }: LoanRecord, folder: string): boolean {
  // In a container, a killed run often had the same id as this one.
  return pid === process.pid ? foldersInUse.has(folder) : isProcessRunning(pid);
}

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function readText(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}
