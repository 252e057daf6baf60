import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { SNAPSHOT_SUFFIX } from '../../browser/capture/snapshot-file.js';
import { messageOf } from '../../core/errors.js';
import { keepContent } from '../../files/keep-file.js';
import { writePrivateFile } from '../../files/output-path.js';
import { safeFileName } from '../../files/work-folder.js';
import { failureScreenshot, failureSnapshot } from '../../report/run-record.js';
import { outcomeWithoutRuns, type PlayedRun, type Reason, runsOf } from '../outcome.js';
import type { CaseReport } from './protocol.js';

/** Well under the 32 MB at which Redis drops a subscriber, with several reports on their way at once. */
const MAX_SCREENSHOT_BYTES = 4 * 1024 * 1024;

const MAX_SNAPSHOT_BYTES = 2 * 1024 * 1024;

const MAX_DOWNLOAD_BYTES = 4 * 1024 * 1024;

/** The report as it may pass through Redis: with its screenshots, those of failures first, and no extracted secret. */
export async function packReport(report: Omit<CaseReport, 'screenshots'>): Promise<CaseReport> {
  const packed: CaseReport = { ...structuredClone(report), screenshots: {} };
  const runs = runsIn(packed);
  for (const run of runs) run.outputs = undefined;
  const failures = runs.map(({ record }) => failureScreenshot(record)).reverse();
  const others = runs.flatMap(({ record }) => record.steps.map((step) => step.screenshotPath));
  let room = MAX_SCREENSHOT_BYTES;
  for (const path of new Set([...failures, ...others])) {
    const bytes = path && (await readFile(path).catch(() => undefined));
    if (!bytes || bytes.length > room) continue;
    room -= bytes.length;
    packed.screenshots[path] = bytes.toString('base64');
  }
  return { ...packed, snapshots: await packSnapshots(runs), downloads: await packDownloads(runs) };
}

async function packSnapshots(runs: PlayedRun[]): Promise<Record<string, string>> {
  const failures = runs.map(({ record }) => failureSnapshot(record)).reverse();
  const others = runs.flatMap(({ record }) => record.steps.map((step) => step.snapshotPath));
  const files: Record<string, string> = {};
  let room = MAX_SNAPSHOT_BYTES;
  for (const path of new Set([...failures, ...others])) {
    const bytes = path && (await readFile(path).then(gzipSync, () => undefined));
    if (!bytes || bytes.length > room) continue;
    room -= bytes.length;
    files[path] = bytes.toString('base64');
  }
  return files;
}

async function packDownloads(runs: PlayedRun[]): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  let room = MAX_DOWNLOAD_BYTES;
  for (const { path, bytes } of runs.flatMap(({ record }) => record.downloads ?? [])) {
    const content = bytes <= room && (await readFile(path).catch(() => undefined));
    if (!content) continue;
    room -= bytes;
    files[path] = content.toString('base64');
  }
  return files;
}

/** The worker keeps its own copy, so a file that was not sent or cannot be written here is not lost. */
function unpackDownloads(report: CaseReport, folder: string): void {
  for (const { record } of runsIn(report)) {
    for (const download of record.downloads ?? []) {
      const data = report.downloads?.[download.path];
      try {
        if (data === undefined) throw new Error('it was too large to send, or could not be read');
        download.path = keepContent(Buffer.from(data, 'base64'), folder, download.name);
        download.name = basename(download.path);
      } catch (error) {
        record.warnings.push(`${download.path} is only on the worker: ${messageOf(error)}`);
      }
    }
  }
}

/** Writes the files under `folder`. The runs then name those files, and never a path that the worker chose. */
export function unpackReport(report: CaseReport, folder: string, downloadFolder = folder): CaseReport {
  unpackDownloads(report, resolve(downloadFolder));
  const screenshots = saveAll(report.screenshots, folder, '.png', writeFileSync);
  const snapshots = saveAll(report.snapshots ?? {}, folder, SNAPSHOT_SUFFIX, (file, bytes) =>
    writePrivateFile(file, gunzipSync(bytes).toString()),
  );
  for (const { record } of runsIn(report)) {
    for (const holder of [...record.steps, record.failure]) {
      if (holder?.screenshotPath) holder.screenshotPath = screenshots.get(holder.screenshotPath);
      if (holder?.snapshotPath) holder.snapshotPath = snapshots.get(holder.snapshotPath);
    }
  }
  return report;
}

/** Gives each file's path here, by its path on the worker. */
function saveAll(
  files: Record<string, string>,
  folder: string,
  suffix: string,
  write: (file: string, bytes: Buffer) => void,
): Map<string, string> {
  const saved = new Map<string, string>();
  for (const [path, data] of Object.entries(files)) {
    const file = join(folder, safeFileName(basename(dirname(path))), safeFileName(basename(path, suffix)) + suffix);
    try {
      mkdirSync(dirname(file), { recursive: true });
      write(file, Buffer.from(data, 'base64'));
      saved.set(path, file);
    } catch {
      // A full disk costs the file, not the result.
    }
  }
  return saved;
}

function runsIn({ outcome, fatal }: CaseReport): PlayedRun[] {
  return [...(fatal?.setup ?? []), ...runsOf(outcome)];
}

/** The report of a worker that can run no case of the suite. */
export function refusal(reason: Reason, setup: PlayedRun[] = []): Omit<CaseReport, 'screenshots'> {
  const message = `Not started. ${reason.message.split('\n')[0]}`;
  return { outcome: outcomeWithoutRuns('skipped', { code: reason.code, message }), fatal: { reason, setup } };
}
