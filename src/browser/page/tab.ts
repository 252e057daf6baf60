import { readFileSync } from 'node:fs';
import { type Changes, Deadline, LATE } from '../../core/deadline.js';
import { SurroundingsError } from '../../core/errors.js';
import { packageFile } from '../../core/package-files.js';
import type { Delivery } from '../../injected/protocol.js';
import type { AttachedTab } from '../cdp/chrome.js';
import type { Session } from '../cdp/connection.js';
import { PageFailure, shownAddress } from '../failure.js';
import { FrameTree, WORLD } from './frame-tree.js';

const PING_EVERY_MS = 1000;

const scripts = new Map<string, string>();

export function pageScript(name: string): string {
  const source = scripts.get(name) ?? readFileSync(packageFile('dist', 'page', `${name}.js`), 'utf8');
  scripts.set(name, source);
  return source;
}

export type SessionKind = 'tab' | 'frame' | 'worker';

/** What a tab needs of whoever drives it. */
export interface TabHost {
  changes: Changes;
  /** Adds listeners and sends commands to a session, before its page is let go on. */
  attach(session: Session, kind: SessionKind, tab: Tab): Promise<unknown>[];
  detach(session: Session): void;
  /** Whether the step's own time has run out. */
  isTimeUp(): boolean;
  frozenMs: number;
}

/** One tab, with our script in each of its frames. */
export class Tab {
  readonly session: Session;
  readonly id: string;
  readonly frames: FrameTree;
  readonly ready: Promise<unknown>;
  /** Set once it has crashed, frozen or closed. */
  fault: SurroundingsError | undefined;
  /** What the guard last said of a press. */
  lastReport: Delivery | undefined;
  readonly #sessions = new Set<Session>();

  constructor(
    { session, targetId }: AttachedTab,
    private readonly host: TabHost,
  ) {
    this.session = session;
    this.id = targetId;
    this.frames = new FrameTree(targetId, host.changes);
    session.on('Inspector.targetCrashed', () => this.fail(new SurroundingsError('page_crashed', 'the tab crashed')));
    this.ready = this.#prepare(session, 'tab');
    this.ready.catch(() => {});
  }

  get url(): string {
    return this.frames.main.unreachableUrl ?? this.frames.main.url;
  }

  fail(fault: SurroundingsError): void {
    this.fault ??= fault;
    for (const session of this.#sessions) session.end(this.fault);
    this.host.changes.announce();
  }

  /** Waits for the page's answer. A page that is merely slow to find something still answers a ping. */
  async answer<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
    let silentSince: number | undefined;
    for (;;) {
      const result = await new Deadline(PING_EVERY_MS, deadline.signal).race(work);
      if (result !== LATE) return result;
      if (this.frames.main.navigation) {
        // Chrome holds back every command while a document is being fetched.
        if (deadline.expired) throw this.stillLoading();
        silentSince = undefined;
        continue;
      }
      const isLate = deadline.expired && this.host.isTimeUp();
      if (silentSince === undefined) {
        silentSince = performance.now();
        const heard = (): void => {
          silentSince = undefined;
        };
        this.session.send('Runtime.evaluate', { expression: '0' }).then(heard, heard);
        if (isLate && deadline.overdueMs > 2 * this.host.frozenMs) this.#freeze();
      } else if (isLate && Math.min(performance.now() - silentSince, deadline.overdueMs) > this.host.frozenMs)
        this.#freeze();
    }
  }

  /** For a shared or a service worker, which belongs to no one tab. */
  prepareWorker(session: Session): void {
    this.#prepare(session, 'worker').catch(() => {});
  }

  stillLoading(): PageFailure {
    return new PageFailure('navigation_timeout', {
      found: `the page that follows ${shownAddress(this.url)} did not load in time`,
    });
  }

  #freeze(): never {
    this.fail(
      new SurroundingsError('page_frozen', `the page at ${shownAddress(this.url)} is frozen: it no longer answers`),
    );
    throw this.fault;
  }

  /** The commands go out together, and Chrome runs them in order. */
  #prepare(session: Session, kind: SessionKind): Promise<unknown> {
    this.#sessions.add(session);
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      this.#prepare(session.attached(sessionId), targetInfo.type === 'iframe' ? 'frame' : 'worker').catch(() => {});
    });
    session.on('Target.detachedFromTarget', ({ sessionId }) => {
      const detached = session.attached(sessionId);
      this.#sessions.delete(detached);
      this.frames.loseWorlds((world) => world.session === detached);
      this.host.detach(detached);
    });
    const filter = [{ type: 'iframe' }, { type: 'worker' }];
    const commands = [
      ...(kind === 'worker' ? [] : this.#preparePage(session)),
      // Enough of each body is kept to read the answer to a write.
      session.send('Network.enable', {
        maxTotalBufferSize: 5_000_000,
        maxResourceBufferSize: 1_000_000,
        maxPostDataSize: 65_536,
      }),
      session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter }),
      ...this.host.attach(session, kind, this),
      session.send('Runtime.runIfWaitingForDebugger'),
    ];
    return Promise.all(commands);
  }

  #preparePage(session: Session): Promise<unknown>[] {
    this.frames.watch(session);
    session.on('Runtime.bindingCalled', ({ payload }) => {
      if (payload === 'hit' || payload === 'missed') this.lastReport = payload;
    });
    return [
      session.send('Page.enable'),
      session.send('Page.getFrameTree').then(({ frameTree }) => this.frames.learn(frameTree)),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: 'catwalkReport', executionContextName: WORLD }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: pageScript('injected'),
        worldName: WORLD,
        runImmediately: true,
      }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: pageScript('page-world'),
        runImmediately: true,
      }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ];
  }
}
