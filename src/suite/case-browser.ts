import { join } from 'node:path';
import type { BrowserTool } from '../browser/browser-tool.js';
import type { CdpBrowserTool } from '../browser/cdp-browser-tool.js';
import type { StorageState } from '../browser/page/storage-state.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { codeOf } from '../core/errors.js';
import { RunRecorder } from '../report/run-record.js';
import { runPlan } from '../runner/run-plan.js';
import type { PlayOptions } from '../runner/types.js';
import { type BrowserSession, storageStateOf } from '../session/session.js';
import type { PlayedRun } from './outcome.js';

/** After one of these the page is of no more use. */
const PAGE_IS_GONE = ['browser_closed', 'page_crashed', 'page_frozen', 'page_closed'];

export interface CaseBrowserOptions {
  session: BrowserSession;
  /** Without it, the context starts from the session's own login. */
  storageState?: StorageState;
  /** Each run's screenshots go in a folder of its own under this one. */
  folder: string;
  play: PlayOptions;
  /** Stops the wait for the writes of a run that was broken off. */
  quit?: AbortSignal;
}

/** The browser context of one case. It opens on first use, and anew when its page or its browser has died. */
export class CaseBrowser {
  #context: CdpBrowserTool | undefined;
  readonly #unapplied: Set<string>;

  constructor(private readonly options: CaseBrowserOptions) {
    this.#unapplied = new Set(options.play.unapplied);
  }

  /** The names of the objects that its checks would have made. */
  get unapplied(): Set<string> {
    return this.#unapplied;
  }

  /**
   * Throws only if no browser context can be opened, in which case nothing ran. `label` names the screenshots' folder.
   */
  async play(plan: RunPlan, label: string, signal?: AbortSignal): Promise<PlayedRun> {
    const { play, folder, quit } = this.options;
    const context = waitingForLastWrite(await this.#open(signal), quit);
    const recorder = new RunRecorder(plan);
    const screenshotDir = join(folder, label);
    const result = await runPlan(context, plan, {
      ...play,
      unapplied: this.#unapplied,
      screenshotDir,
      signal,
      onEvent: recorder.onEvent,
    });
    if (PAGE_IS_GONE.includes(result.error?.code ?? '')) await this.close();
    return { record: recorder.finish(result), outputs: result.outputs };
  }

  async storageState(signal?: AbortSignal): Promise<StorageState> {
    return storageStateOf(await this.#open(signal), signal);
  }

  async close(): Promise<void> {
    const context = this.#context;
    this.#context = undefined;
    await context?.close();
  }

  async #open(signal?: AbortSignal): Promise<CdpBrowserTool> {
    if (this.#context?.isAlive) return this.#context;
    await this.close();
    const open = () => this.options.session.newContext({ storageState: this.options.storageState, signal });
    // A browser that dies just now must not cost a case that had not begun.
    this.#context = await open().catch((error: unknown) => {
      if (PAGE_IS_GONE.includes(codeOf(error) ?? '')) return open();
      throw error;
    });
    return this.#context;
  }
}

/**
 * Makes an interrupted run still wait for the answer to its last write. Teardown needs that answer: if a create was
 * refused because the object existed already, teardown must not remove that object.
 */
function waitingForLastWrite(context: BrowserTool, quit?: AbortSignal): BrowserTool {
  return { execute: (request, signal) => context.execute(request, request.action === 'end_run' ? quit : signal) };
}
