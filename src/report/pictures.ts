import { readFile } from 'node:fs/promises';
import { splitSnapshot } from '../browser/capture/snapshot-file.js';
import { failureScreenshot, failureSnapshot, type RunRecord } from './run-record.js';

/** Screenshots as data URLs and snapshots as HTML, by their paths. */
export type Pictures = ReadonlyMap<string, string>;

/** Beyond this, a report is slow to open and too large to send. */
const MAX_TOTAL_BYTES = 60 * 1024 * 1024;
const MAX_SNAPSHOT_CHARACTERS = 20_000_000;

/** Those of failures come first. One that is gone, or over the limit, is left out. */
export async function loadPictures(runs: RunRecord[], maxTotalBytes = MAX_TOTAL_BYTES): Promise<Pictures> {
  const ofSteps = runs.flatMap((run) => run.steps.map((step) => step.screenshotPath));
  const pictures = new Map<string, string>();
  let totalBytes = 0;
  for (const path of new Set([...runs.map(failureScreenshot), ...ofSteps])) {
    const bytes = path && (await readFile(path).catch(() => undefined));
    if (!bytes) continue;
    totalBytes += bytes.length;
    if (totalBytes > maxTotalBytes) break;
    pictures.set(path, `data:image/png;base64,${bytes.toString('base64')}`);
  }
  return pictures;
}

/** The same for snapshots. */
export async function loadSnapshots(runs: RunRecord[]): Promise<Pictures> {
  const ofSteps = runs.flatMap((run) => run.steps.map((step) => step.snapshotPath));
  const pages = new Map<string, string>();
  let room = MAX_SNAPSHOT_CHARACTERS;
  for (const path of new Set([...runs.map(failureSnapshot), ...ofSteps])) {
    const page = path && splitSnapshot(await readFile(path, 'utf8').catch(() => ''))?.html;
    if (!page || page.length > room) continue;
    room -= page.length;
    pages.set(path, page);
  }
  return pages;
}
