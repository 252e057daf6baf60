import type { Protocol } from 'devtools-protocol';
import { Changes, type Deadline } from '../../core/deadline.js';
import { SurroundingsError, ToolError } from '../../core/errors.js';
import type { PageApi } from '../../injected/protocol.js';
import type { AttachedTab, Chrome, TabOwner } from '../cdp/chrome.js';
import { ProtocolError, type Session } from '../cdp/connection.js';
import { DocumentGone, shownAddress } from '../failure.js';
import { LIMITS, type Limits } from '../proof/limits.js';
import { Traffic } from '../proof/traffic.js';
import type { RunSetup } from '../requests.js';
import { type Frame, loseWorld, type World } from './frame-tree.js';
import { RunState } from './run-state.js';
import { type SessionKind, Tab, type TabHost } from './tab.js';

/** A tab that the page asked for and that has not come by then was blocked, or is a window that was open already. */
const NEW_TAB_MS = 3000;

export type Answer<Method extends keyof PageApi> = Awaited<ReturnType<PageApi[Method]>>;

/** The tabs of one browser tool, of which the newest is the current one, and the way to ask their frames. */
export abstract class Tabs implements TabOwner {
  readonly changes = new Changes();
  readonly traffic: Traffic;
  readonly tabs: Tab[] = [];
  abstract readonly downloads: TabOwner['downloads'];
  /** The sessions of the workers of every kind that are running. */
  readonly workers = new Set<Session>();
  run: RunState;
  /** Of the request that is being served. A page is not frozen before this has run out. */
  requestDeadline: Deadline | undefined;
  /** Of the documents that the tabs have asked for, and so of the shared and service workers that are theirs. */
  readonly #origins = new Set<string>();
  #browserContextId: string | undefined;
  /** The page has asked for a new tab, which has not been announced yet. */
  #expectedTab: NodeJS.Timeout | undefined;
  #current: Tab | undefined;
  readonly #stopListening: () => void;

  constructor(
    readonly chrome: Chrome,
    readonly contextId: string | undefined,
    readonly limits: Limits = chrome.options.limits ?? LIMITS,
  ) {
    this.traffic = new Traffic(this.changes, limits);
    this.run = new RunState(limits.page);
    chrome.owners.add(this);
    this.#stopListening = chrome.connection.closing.listen(() => this.changes.announce());
  }

  get tab(): Tab {
    if (!this.#current) throw new SurroundingsError('page_closed', 'no tab is open');
    return this.#current;
  }

  get expectsTab(): boolean {
    return this.#expectedTab !== undefined;
  }

  get fault(): Error | undefined {
    return this.chrome.connection.closed ?? this.tab.fault;
  }

  owns(targetId: string): boolean {
    return this.tabs.some(({ id }) => id === targetId);
  }

  adopt(attached: AttachedTab): void {
    const host: TabHost = {
      changes: this.changes,
      attach: (session, kind, tab) => {
        this.#watch(session, kind);
        return this.attach(session, kind, tab);
      },
      detach: (session) => this.#forget(session),
      isTimeUp: () => this.requestDeadline?.expired !== false,
      frozenMs: this.limits.frozenMs,
    };
    this.#browserContextId = attached.browserContextId;
    this.tabs.push(new Tab(attached, host));
    this.#endExpectation();
    this.#switchTab();
  }

  /** In a person's own browser context, only the workers of the sites that our tabs are on are watched. */
  ownsWorker({ browserContextId, url }: Protocol.Target.TargetInfo): boolean {
    const isOfOurSite =
      this.chrome.isOurs ||
      this.contextId !== undefined ||
      (URL.canParse(url) && this.#origins.has(new URL(url).origin));
    return browserContextId === this.#browserContextId && isOfOurSite;
  }

  adoptWorker(session: Session): void {
    this.tab.prepareWorker(session);
  }

  /** A tab that closes hands back to the one that opened it. */
  lose(sessionId: string): void {
    for (const worker of this.workers) if (worker.id === sessionId) this.#forget(worker);
    const tab = this.tabs.find(({ session }) => session.id === sessionId);
    if (!tab) return;
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    this.traffic.abandonSession(tab.session);
    if (this.tabs.length === 0) tab.fail(new SurroundingsError('page_closed', 'the tab was closed'));
    this.#switchTab();
  }

  leave(): void {
    this.chrome.owners.delete(this);
    this.#stopListening();
    this.downloads.close();
    for (const tab of this.tabs) tab.fail(new SurroundingsError('browser_closed', 'the browser tool was closed'));
  }

  beginRun(setup: RunSetup): void {
    this.run = new RunState(this.limits.page, setup);
    this.traffic.beginRun(setup.profile, this.run.pageSettings.consoleOrigin);
  }

  /** Fails the step from outside any call. */
  report(pendingError: Error): void {
    this.run.pendingError ??= pendingError;
    this.changes.announce();
  }

  throwIfFailed(): void {
    if (this.fault) throw this.fault;
    this.run.throwPendingError();
  }

  /** Called just before an input goes out. */
  beginInput(kind: 'press' | 'typing' | 'internal', text?: string): void {
    const { run, tab } = this;
    run.input.sent();
    tab.lastReport = undefined;
    if (kind === 'internal') {
      this.traffic.beginWork(true, text);
      return;
    }
    [run.lastInput, run.stoppedSubmit] = [{ ...run.step }, undefined];
    const { url } = tab.frames.get(run.target?.frameId) ?? tab;
    const { isLogin = false, signIn } = run.target ?? {};
    const signsIn = signIn === 'certain' || (signIn === 'possible' && (run.step.logsIn || run.setup.isLogin));
    this.traffic.beginAction({ stepId: run.stepId, kind, text, isLogin, signsIn }, url);
  }

  /** Waits for something that the browser's events tell. False if the time ran out. */
  until(holds: () => boolean, deadline: Deadline): Promise<boolean> {
    return this.changes.until(() => {
      if (this.fault) throw this.fault;
      return holds();
    }, deadline);
  }

  /** The current tab's main frame, once no other document is on its way. */
  async page(deadline: Deadline): Promise<Frame> {
    await this.until(() => !this.expectsTab, deadline);
    const isThere = (): boolean => !!this.tab.frames.main.world && !this.tab.frames.main.navigation;
    if (!(await this.until(isThere, deadline))) throw this.tab.stillLoading();
    const { main } = this.tab.frames;
    this.run.throwPendingError();
    if (!main.unreachableUrl) return main;
    throw new SurroundingsError('console_unreachable', `${shownAddress(main.unreachableUrl)} could not be loaded`);
  }

  /** Calls the script in one frame. Throws `DocumentGone` if its document is replaced meanwhile. */
  async ask<Method extends keyof PageApi>(
    frame: Frame,
    deadline: Deadline,
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Answer<Method>> {
    const { world } = frame;
    if (!world) throw this.fault ?? new DocumentGone();
    const expression = `${this.#configuration(world)}catwalk.${method}(${args.map((arg) => JSON.stringify(arg) ?? 'undefined').join()})`;
    const call = { expression, uniqueContextId: world.uniqueId, awaitPromise: true, returnByValue: true };
    try {
      const { result, exceptionDetails } = await this.tab.answer(
        world.session.send('Runtime.evaluate', call),
        deadline,
      );
      if (!exceptionDetails) return result.value;
      const [cause] = (exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n');
      throw new ToolError('browser_error', `catwalk's script failed in the page: ${cause}`);
    } catch (error) {
      if (!(error instanceof ProtocolError)) {
        this.tell(frame, 'cancel');
        throw error;
      }
      if (error.isTargetGone) loseWorld(frame, (other) => other === world);
      throw this.fault ?? new DocumentGone();
    }
  }

  /** For a question that is safe to repeat: asks the main frame, and again if that navigates meanwhile. */
  async askPage<Method extends keyof PageApi>(
    deadline: Deadline,
    method: Method,
    ...args: Parameters<PageApi[Method]>
  ): Promise<Answer<Method>> {
    for (;;) {
      try {
        return await this.ask(await this.page(deadline), deadline, method, ...args);
      } catch (error) {
        if (!(error instanceof DocumentGone) || deadline.expired) throw error;
      }
    }
  }

  tell({ world }: Frame, method: 'cancel' | 'endWait'): void {
    world?.session.tell('Runtime.evaluate', { expression: `catwalk.${method}()`, uniqueContextId: world.uniqueId });
  }

  /** Adds listeners and sends commands to a new session, before its page is let go on. */
  protected abstract attach(session: Session, kind: SessionKind, tab: Tab): Promise<unknown>[];

  protected abstract onSwitch(current: Tab): void;

  #watch(session: Session, kind: SessionKind): void {
    this.traffic.watch(session);
    if (kind === 'worker') this.workers.add(session);
    session.on('Network.requestWillBeSent', ({ type, request: { url } }) => {
      const origin = type === 'Document' && url.startsWith('http') ? new URL(url).origin : undefined;
      if (origin === undefined || this.#origins.has(origin)) return;
      this.#origins.add(origin);
      if (!this.chrome.isOurs) void this.chrome.attachWorkers(this, origin);
    });
  }

  #forget(session: Session): void {
    if (this.workers.delete(session)) this.traffic.abandonSession(session);
  }

  #configuration(world: World): string {
    if (world.configured === this.run.settingsVersion) return '';
    world.configured = this.run.settingsVersion;
    return `catwalk.configure(${JSON.stringify(this.run.pageSettings)});`;
  }

  protected expectTab(): void {
    this.#endExpectation();
    this.#expectedTab = setTimeout(() => {
      this.#endExpectation();
      this.changes.announce();
    }, NEW_TAB_MS).unref();
  }

  #endExpectation(): void {
    clearTimeout(this.#expectedTab);
    this.#expectedTab = undefined;
  }

  #switchTab(): void {
    const newest = this.tabs.at(-1);
    if (newest && newest !== this.#current) {
      if (this.#current) newest.session.tell('Page.bringToFront');
      this.#current = newest;
      this.onSwitch(newest);
    }
    this.changes.announce();
  }
}
