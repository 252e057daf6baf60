import { Deadline, LATE } from '../../core/deadline.js';
import { messageOf, SurroundingsError, ToolError } from '../../core/errors.js';
import { GATE_ANSWER, GATE_ASKED, type SocketMessage } from '../../injected/bundles/gate/protocol.js';
import { ProtocolError, type Session } from '../cdp/connection.js';
import { pageScript, type SessionKind } from '../page/tab.js';
import type { Tabs } from '../page/tabs.js';
import { changesOf, isIncidental, stepOf } from '../proof/attribution.js';
import { type Exchange, lastInputOf, type Write } from '../proof/log.js';
import { addressOf, signatureOf } from '../proof/repeats.js';
import type { WriteFilter } from '../proof/traffic.js';
import { type HeldWrite, heldWriteOf } from './held-write.js';
import { type ContextGate, Interceptor, type PausedRequest } from './interceptor.js';
import { passageOf } from './rules.js';

/** A request of unknown origin that waits longer than this for our own pages is stopped. */
const FRAME_REPORT_MS = 10_000;

/** Ends the step that is running, and is no failure. */
export class WriteHeld extends ToolError {
  constructor(readonly write: HeldWrite) {
    super('aborted', `the check held ${write.method} ${write.path}`);
  }
}

export function gateUnavailable(cause: unknown): SurroundingsError {
  return new SurroundingsError('gate_unavailable', `writes cannot be stopped, so the check ends: ${messageOf(cause)}`);
}

/** Lets no write out of one browser context, and tells which of those that it stopped was a step's own. */
export class Gate implements ContextGate, WriteFilter {
  /** A login's request has been let out. */
  hasLoggedIn = false;
  /** Something that followed an input was stopped, and the page may have kept it to send later. */
  hasStoppedInput = false;
  /** Of every frame and worker that the context has ever had, since a request may outlive its sender. */
  readonly #ids = new Set<string>();
  readonly #pages = new Set<Session>();
  readonly #dropped = new Map<string, string>();
  #held: Write[] = [];
  /** The stopped writes that look like telemetry. */
  #incidental: Write[] = [];
  #holding = new AbortController();

  constructor(
    private readonly driver: Tabs,
    readonly contextId: string,
  ) {}

  /** Fires when a write is held, with `WriteHeld` as its reason. */
  get signal(): AbortSignal {
    return this.#holding.signal;
  }

  /** What was stopped in this run without ending a workflow, such as `POST /api/metrics`. */
  get dropped(): string[] {
    const held = new Set(this.#held.map(addressOf));
    return [...this.#dropped].filter(([address]) => !held.has(address)).map(([, shown]) => shown);
  }

  async putUp(): Promise<void> {
    this.driver.traffic.filter = this;
    this.driver.chrome.gatedContexts.set(this.contextId, this.#ids);
    await Interceptor.of(this.driver.chrome).add(this);
  }

  /** Disposes of the context, and only then lifts the gate. If the context stays, so does the gate. */
  async dispose(): Promise<void> {
    const { chrome } = this.driver;
    const disposal = chrome.connection.browser.send('Target.disposeBrowserContext', {
      browserContextId: this.contextId,
    });
    if (!(await disposal.then(Boolean, () => false))) return;
    chrome.gatedContexts.delete(this.contextId);
    Interceptor.of(chrome).remove(this);
  }

  beginRun(): void {
    this.#held = [];
    this.#dropped.clear();
    this.rearm();
  }

  rearm(): void {
    this.#incidental = [];
    this.#holding = new AbortController();
  }

  attach(session: Session, kind: SessionKind): Promise<unknown>[] {
    const source = pageScript('gate');
    session.on('Target.attachedToTarget', ({ targetInfo }) => this.#ids.add(targetInfo.targetId));
    session.on('Page.frameAttached', ({ frameId }) => this.#ids.add(frameId));
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId: contextId }) => {
      if (name !== GATE_ASKED) return;
      const message: SocketMessage = JSON.parse(payload);
      session.tell('Runtime.evaluate', {
        expression: `${GATE_ANSWER}(${message.id}, ${this.#sends(message)})`,
        contextId,
      });
    });
    if (kind !== 'worker') this.#pages.add(session);
    const commands = Promise.all([
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: GATE_ASKED }),
      kind === 'worker'
        ? session.send('Runtime.evaluate', { expression: source })
        : session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
    ]);
    commands.catch((error) => {
      if (error instanceof ProtocolError && !error.isTargetGone) this.driver.tab.fail(gateUnavailable(error));
    });
    return [commands];
  }

  knows(id: string): boolean {
    return this.#ids.has(id);
  }

  /** A page reports a new frame before it answers a later command. */
  async disowns(id: string): Promise<boolean> {
    const reports = [...this.#pages].map((page) =>
      page.send('Page.getFrameTree').catch(() => this.#pages.delete(page)),
    );
    return (await new Deadline(FRAME_REPORT_MS).race(Promise.all(reports))) !== LATE && !this.knows(id);
  }

  allows(paused: PausedRequest): boolean {
    return this.#passageOf(this.#exchangeOf(paused)) !== undefined;
  }

  note(paused: PausedRequest, isAllowed: boolean): void {
    this.#note(this.#exchangeOf(paused), isAllowed);
  }

  stops(write: Write): boolean {
    if (this.#passageOf(write)) return false;
    this.hasStoppedInput = true;
    const isRepeat = this.#held.some((held) => held.cause !== write.cause && signatureOf(held) === signatureOf(write));
    if (!write.toConsole || (isRepeat && write.timer)) return true;
    if (isIncidental(write, this.driver.traffic.log)) this.#incidental.push(write);
    else this.#hold(write);
    return true;
  }

  /** For the end of a workflow that has sent nothing else: then a beacon of its last input was the save itself. */
  holdLastBeacon(): void {
    const { log } = this.driver.traffic;
    const own = changesOf({ ...log, writes: this.#incidental });
    const beacon = own.find(({ cause, timer }) => cause === lastInputOf(log) && timer === undefined);
    if (beacon) this.#hold(beacon);
  }

  #hold(write: Write): void {
    this.#held.push(write);
    this.#holding.abort(new WriteHeld(heldWriteOf(write, stepOf(write, this.driver.traffic.log))));
  }

  #sends({ url, body }: SocketMessage): boolean {
    const { traffic } = this.driver;
    const message = traffic.messageOf(url, body);
    const isAllowed = this.#passageOf(message) !== undefined;
    this.#note(message, isAllowed);
    // Chrome will not report a message that is never sent.
    if (!isAllowed) traffic.enter(message);
    return isAllowed;
  }

  #note(request: Exchange, isAllowed: boolean): void {
    const { method, origin, path } = request;
    if (isAllowed) this.hasLoggedIn ||= this.#passageOf(request) === 'login';
    else
      this.#dropped.set(
        addressOf(request),
        `${method} ${origin === this.driver.traffic.consoleOrigin ? '' : origin}${path}`,
      );
  }

  #passageOf(request: Exchange): ReturnType<typeof passageOf> {
    const { run, traffic } = this.driver;
    const { log, consoleOrigin } = traffic;
    return passageOf(request, { profile: run.setup.profile, consoleOrigin, log, held: this.#held });
  }

  #exchangeOf({ request, resourceType }: PausedRequest): Exchange {
    return this.driver.traffic.requestOf(request, { type: resourceType });
  }
}
