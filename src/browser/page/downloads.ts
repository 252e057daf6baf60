import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { Secrets } from '../../core/secrets.js';
import { keepFile } from '../../files/keep-file.js';
import { sortableId, workFolder } from '../../files/work-folder.js';
import type { Session } from '../cdp/connection.js';
import { PageFailure } from '../failure.js';
import type { Tabs } from './tabs.js';

interface Unfinished {
  stepId: string;
  name: string;
}

function isAttachment({ type, response: { status, headers } }: Protocol.Network.ResponseReceivedEvent): boolean {
  if (type !== 'Document' || status !== 200) return false;
  return Object.entries(headers).some(
    ([name, value]) => /^content-disposition$/i.test(name) && /^attachment/i.test(value),
  );
}

/**
 * Chrome tells of all downloads once the setting of any one context has been written. So that of a spare context is
 * written, and the person's stays as it is. Where a policy forbids a spare context, theirs is set to Chrome's default.
 */
async function enableEvents(browser: Session): Promise<void> {
  const spare = await browser.send('Target.createBrowserContext', { disposeOnDetach: true }).catch(() => undefined);
  await browser.send('Browser.setDownloadBehavior', { behavior: 'default', ...spare, eventsEnabled: true });
  if (spare) await browser.send('Target.disposeBrowserContext', spare);
}

/** The files that one browser tool's tabs download: waits for them, and moves each to the run's folder. */
export class Downloads {
  /** Chrome makes this folder when the first file comes. */
  readonly #arrivals = join(tmpdir(), `catwalk-downloads-${randomUUID()}`);
  readonly #unfinished = new Map<string, Unfinished>();
  /** Closed ones too, since a tab that opens only for a download closes at once. */
  readonly #tabIds = new Set<string>();
  #hasUnkeptFile = false;

  constructor(private readonly driver: Tabs) {}

  /** In a person's own browser context, Chrome's setting is not changed, so their downloads go where they always do. */
  get #redirects(): boolean {
    return this.driver.chrome.isOurs || this.driver.contextId !== undefined;
  }

  watchTab(tabId: string): Promise<unknown>[] {
    if (this.#tabIds.add(tabId).size > 1) return [];
    const { browser } = this.driver.chrome.connection;
    if (!this.#redirects) return [enableEvents(browser)];
    const place = { downloadPath: this.#arrivals, browserContextId: this.driver.contextId };
    return [browser.send('Browser.setDownloadBehavior', { behavior: 'allowAndName', ...place, eventsEnabled: true })];
  }

  /** Chrome announces a download only once the server has answered. These two signs come earlier. */
  watchRequests(session: Session): void {
    session.on('Runtime.bindingCalled', ({ payload }) => {
      if (payload === 'download') this.driver.run.downloads.requested++;
    });
    session.on('Network.responseReceived', (event) => {
      if (isAttachment(event)) this.driver.run.downloads.requested++;
    });
  }

  begin({ guid, frameId, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent): void {
    const { run, tabs, traffic, changes } = this.driver;
    if (!this.#tabIds.has(frameId) && !tabs.some(({ frames }) => frames.get(frameId))) return;
    const secrets = new Secrets();
    for (const secret of run.pageSettings.secrets) secrets.add(secret);
    const name = secrets.mask(suggestedFilename).replaceAll('*', '_');
    this.#unfinished.set(guid, { stepId: traffic.cause?.stepId ?? run.stepId, name });
    run.downloads.begun++;
    changes.announce();
  }

  progress({ guid, state, filePath, receivedBytes }: Protocol.Browser.DownloadProgressEvent): void {
    const download = this.#unfinished.get(guid);
    if (!download || state === 'inProgress') return;
    this.#unfinished.delete(guid);
    if (state === 'canceled') this.#fail(download, 'it was broken off');
    else this.#keep(download, this.#redirects ? join(this.#arrivals, guid) : filePath, receivedBytes);
    this.driver.changes.announce();
  }

  /** Waits for the downloads that the page has asked for. Throws if one fails, or is not whole in time. */
  async finish(deadline: Deadline): Promise<void> {
    const { driver } = this;
    const counts = driver.run.downloads;
    const isOver = (): boolean => this.#unfinished.size === 0 && counts.begun >= counts.requested;
    if (!isOver() && !(await driver.until(isOver, deadline))) {
      const [late = { stepId: driver.traffic.cause?.stepId ?? driver.run.stepId, name: 'a file' }] =
        this.#unfinished.values();
      for (const guid of this.#unfinished.keys())
        driver.chrome.connection.browser.tell('Browser.cancelDownload', { guid, browserContextId: driver.contextId });
      this.#unfinished.clear();
      counts.requested = counts.begun;
      this.#fail(
        late,
        `it had not arrived after ${Math.round(deadline.timeoutMs)} ms`,
        'give the step a longer wait_timeout_ms',
      );
    }
    driver.throwIfFailed();
  }

  close(): void {
    if (!this.#hasUnkeptFile) rmSync(this.#arrivals, { recursive: true, force: true });
  }

  #keep(download: Unfinished, source: string | undefined, bytes: number): void {
    const { run } = this.driver;
    // A Chrome on another machine names a path of that machine.
    if (!source || statSync(source, { throwIfNoEntry: false })?.size !== bytes) {
      this.#fail(download, `the browser saved it where catwalk cannot read it: ${source ?? 'in its own folder'}`);
      return;
    }
    try {
      const folder = run.setup.downloadFolder?.() ?? workFolder(process.cwd(), 'runs', sortableId());
      const path = keepFile(source, folder, download.name);
      run.downloads.kept.push({ stepId: download.stepId, name: basename(path), path, bytes });
    } catch (error) {
      this.#hasUnkeptFile = true;
      this.#fail(download, `it is still at ${source}, and could not be moved: ${messageOf(error)}`);
    }
  }

  #fail({ stepId, name }: Unfinished, found: string, hint?: string): void {
    this.driver.report(
      new PageFailure('download_failed', { expected: `the download of ${name}`, found, hint, stepId }),
    );
  }
}
