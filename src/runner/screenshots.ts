import { join, resolve } from 'node:path';
import { SNAPSHOT_SUFFIX } from '../browser/capture/snapshot-file.js';
import { DEFAULT_TIMEOUT_MS } from '../browser/requests.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { safeFileName, sortableId, workFolder } from '../files/work-folder.js';
import type { BrowserLink } from './browser-link.js';
import type { Entry } from './result-builder.js';
import type { PlayOptions } from './types.js';

/** Names and takes one run's screenshots and snapshots. */
export class Screenshots {
  #folder: string | undefined;

  constructor(
    private readonly browser: BrowserLink,
    private readonly plan: RunPlan,
    private readonly options: PlayOptions,
  ) {}

  /** The run's own folder, which is chosen when it is first needed. */
  get folder(): string {
    const { cwd = process.cwd(), screenshotDir } = this.options;
    this.#folder ??= screenshotDir === undefined ? workFolder(cwd, 'runs', sortableId()) : resolve(cwd, screenshotDir);
    return this.#folder;
  }

  /** Gives the file's path, and puts it in the step's result. With no step, it is of the run's end. */
  async take(entry: Entry | undefined, name?: string, atMostMs = Infinity): Promise<string> {
    const path = this.#pathOf(entry, '.png', name);
    await this.browser.send({ action: 'screenshot', path, timeoutMs: Math.min(this.#timeoutMs, atMostMs) });
    if (entry) entry.result.screenshotPath = path;
    return path;
  }

  /** As `take`, for the page's DOM. A tool that has only the basic actions gives none. */
  async takeSnapshot(entry: Entry | undefined): Promise<string | undefined> {
    if (!this.browser.isWatching) return undefined;
    const path = this.#pathOf(entry, SNAPSHOT_SUFFIX);
    await this.browser.send({ action: 'snapshot', path, timeoutMs: this.#timeoutMs });
    if (entry) entry.result.snapshotPath = path;
    return path;
  }

  /** A step's time. With less, a slow page would count as frozen and fail the run. */
  get #timeoutMs(): number {
    return Math.max(this.options.timeoutMs ?? 0, DEFAULT_TIMEOUT_MS);
  }

  #pathOf(entry: Entry | undefined, suffix: string, name?: string): string {
    const { workflow, secrets } = this.plan;
    const parts = name
      ? [name.replace(/\.png$/i, '')]
      : [workflow.id, ...(entry ? [String(entry.info.index), entry.step.id] : ['end'])];
    return join(this.folder, parts.map((part) => safeFileName(secrets.mask(part))).join('-') + suffix);
  }
}
