import { Deadline } from '../core/deadline.js';
import type { BrowserRequest, BrowserResult, BrowserTool } from './browser-tool.js';
import { type AttachedTab, Chrome } from './cdp/chrome.js';
import type { ConnectOptions, LaunchOptions } from './cdp/launch-options.js';
import { dispatch } from './dispatch.js';
import { Driver } from './page/driver.js';
import type { StorageState } from './page/storage-state.js';
import type { Limits } from './proof/limits.js';

const CLOSE_TIMEOUT_MS = 3000;
const TAB_READY_MS = 30_000;

interface Opening {
  ownsChrome: boolean;
  ownContext: boolean;
  tab?: AttachedTab;
  storageState?: StorageState;
  limits?: Limits;
}

/** Drives one tab of a real Chrome, and the tabs that it opens, over the DevTools protocol. */
export class CdpBrowserTool implements BrowserTool {
  readonly #driver: Driver;
  readonly #ownsChrome: boolean;
  #closing: Promise<void> | undefined;

  private constructor(driver: Driver, ownsChrome: boolean) {
    this.#driver = driver;
    this.#ownsChrome = ownsChrome;
  }

  /** Starts a Chrome, which ends with `close()` or with this process. */
  static async launch(options: LaunchOptions = {}): Promise<CdpBrowserTool> {
    return CdpBrowserTool.#start(await Chrome.launch(options), false, options);
  }

  /** Attaches to a running Chrome, in a tab of its own. `close()` closes that tab and leaves Chrome running. */
  static async connect(url: string, options: ConnectOptions = {}): Promise<CdpBrowserTool> {
    // Another login must not replace the cookies of the person whose Chrome it is.
    return CdpBrowserTool.#start(await Chrome.connect(url, options), options.storageState !== undefined, options);
  }

  static async #start(
    chrome: Chrome,
    ownContext: boolean,
    { storageState, tabId }: ConnectOptions,
  ): Promise<CdpBrowserTool> {
    try {
      const tab = await chrome.firstTab(tabId);
      const isResumed = tab !== undefined && !chrome.isOurs;
      const login = isResumed ? undefined : storageState;
      const tool = await CdpBrowserTool.#open(chrome, {
        ownsChrome: true,
        ownContext: ownContext && !isResumed,
        tab,
        storageState: login,
      });
      chrome.connection.watchForSilence();
      return tool;
    } catch (error) {
      await chrome.close();
      throw error;
    } finally {
      chrome.options.signal = undefined;
    }
  }

  static async #open(
    chrome: Chrome,
    { ownsChrome, ownContext, tab, storageState, limits }: Opening,
  ): Promise<CdpBrowserTool> {
    const driver = new Driver(chrome, ownContext ? await chrome.newContext() : undefined, limits);
    const tool = new CdpBrowserTool(driver, ownsChrome);
    try {
      if (storageState) await driver.seed.apply(driver, storageState);
      driver.adopt(tab ?? (await chrome.newTab(driver.contextId)));
      await driver.tab.answer(driver.tab.ready, new Deadline(TAB_READY_MS, chrome.options.signal));
      return tool;
    } catch (error) {
      await tool.close();
      throw chrome.connection.closed && !ownsChrome ? chrome.connection.closed : error;
    }
  }

  execute(request: BrowserRequest, signal?: AbortSignal): Promise<BrowserResult> {
    return dispatch(this.#driver, request, signal);
  }

  /** @internal Another tool in the same Chrome, with cookies and storage of its own. */
  newContext(options: Pick<Opening, 'storageState' | 'limits'> = {}): Promise<CdpBrowserTool> {
    return CdpBrowserTool.#open(this.#driver.chrome, { ownsChrome: false, ownContext: true, ...options });
  }

  /** @internal False once the browser or the tab is gone, crashed or frozen. */
  get isAlive(): boolean {
    return this.#driver.fault === undefined;
  }

  /** @internal */
  get tabId(): string {
    return this.#driver.tab.id;
  }

  close(): Promise<void>;
  /** @internal `keepTab` leaves the tab open in a Chrome that was attached to. */
  close(options: { keepTab?: boolean }): Promise<void>;
  close({ keepTab = false } = {}): Promise<void> {
    this.#closing ??= this.#close(keepTab);
    return this.#closing;
  }

  async #close(keepTab: boolean): Promise<void> {
    const { chrome, contextId, tabs } = this.#driver;
    const { browser } = chrome.connection;
    this.#driver.leave();
    if (!keepTab && !(this.#ownsChrome && chrome.isOurs)) {
      const closings = contextId
        ? [browser.send('Target.disposeBrowserContext', { browserContextId: contextId })]
        : tabs.map(({ id }) => browser.send('Target.closeTarget', { targetId: id }));
      await new Deadline(CLOSE_TIMEOUT_MS).race(Promise.allSettled(closings));
    }
    if (this.#ownsChrome) await chrome.close();
  }
}
