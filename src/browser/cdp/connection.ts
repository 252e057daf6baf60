import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { Changes } from '../../core/deadline.js';
import { messageOf, SurroundingsError, ToolError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener = (params: never) => void;

const PULSE_MS = 1000;
const MOST_MISSED_PULSES = 10;

/** The part of chrome-remote-interface that is used; its own types follow an older protocol. */
export interface Client {
  send(method: string, params?: object, sessionId?: string): Promise<unknown>;
  on(event: 'event', listener: (message: { method: string; params: unknown; sessionId?: string }) => void): void;
  on(event: 'disconnect', listener: () => void): void;
  close(): Promise<void>;
}

/** Chrome refused a command. */
export class ProtocolError extends ToolError {
  /** The document or the tab that the command was for no longer exists. */
  readonly isTargetGone: boolean;

  constructor(method: string, cause: unknown) {
    super('browser_error', `Chrome refused ${method}: ${messageOf(cause)}`);
    // Chrome gives all of its refusals one code, so only its own words tell them apart.
    this.isTargetGone = /context|closed/i.test(messageOf(cause));
  }
}

/** The browser itself, a tab, or a frame or worker that runs in a process of its own. */
export class Session {
  readonly #listeners = new Map<string, Listener[]>();
  readonly #waiting = new Set<(error: Error) => void>();
  #ended: Error | undefined;

  constructor(
    private readonly connection: Connection,
    readonly id?: string,
  ) {}

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting.add(reject);
      this.connection
        .send(method, params, this.id)
        .then((result) => resolve(result as Commands[Method]['returnType']), reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** For a command whose failure changes nothing, as when its tab has just closed. */
  tell<Method extends keyof Commands>(method: Method, ...params: Commands[Method]['paramsType']): void {
    this.send(method, ...params).catch(() => {});
  }

  on<Event extends keyof Events>(event: Event, listener: (params: Events[Event][0]) => void): void {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  }

  emit(event: string, params: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never);
  }

  /** Rejects the pending commands, because Chrome never answers those of a target that crashed or closed. */
  end(reason: Error): void {
    this.#ended ??= reason;
    for (const reject of this.#waiting) reject(this.#ended);
  }

  attached(sessionId: string): Session {
    return this.connection.session(sessionId);
  }
}

export class Connection {
  readonly browser = new Session(this);
  readonly closing = new Changes();
  closed: SurroundingsError | undefined;
  readonly #sessions = new Map<string, Session>();
  #pulse: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: Client,
    private readonly log: Log,
  ) {
    client.on('disconnect', () => this.#end());
    client.on('event', ({ method, params, sessionId }) => {
      (sessionId ? this.#sessions.get(sessionId) : this.browser)?.emit(method, params);
      if (method !== 'Target.detachedFromTarget') return;
      const detached = (params as { sessionId: string }).sessionId;
      this.#sessions.get(detached)?.end(new ProtocolError('a command', 'Target closed'));
      this.#sessions.delete(detached);
    });
  }

  session(id: string): Session {
    const session = this.#sessions.get(id) ?? new Session(this, id);
    this.#sessions.set(id, session);
    return session;
  }

  async send(method: string, params: object | undefined, sessionId: string | undefined): Promise<unknown> {
    // Never the parameters: they hold what is typed.
    this.log.trace({ method }, 'command');
    try {
      return await this.client.send(method, params, sessionId);
    } catch (error) {
      const isRefusal = error instanceof Error && 'response' in error;
      throw isRefusal ? new ProtocolError(method, error) : this.#end();
    }
  }

  /**
   * A Chrome that is stopped, or behind a dead link, closes nothing: it only falls silent. The silence is counted in
   * pulses, not in time, so that a stall or a sleep of this process is not held against it.
   */
  watchForSilence(): void {
    let missed = 0;
    const heard = (): void => {
      missed = 0;
    };
    this.#pulse = setInterval(() => {
      if (missed++ === 0) this.browser.send('Browser.getVersion').then(heard, heard);
      if (missed <= MOST_MISSED_PULSES) return;
      this.closed ??= new SurroundingsError('browser_unreachable', 'the browser no longer answers');
      this.close();
    }, PULSE_MS).unref();
  }

  /** Does not wait for Chrome to close the socket, which a frozen Chrome never does. */
  close(): void {
    this.#end();
    this.client.close().catch(() => {});
  }

  #end(): SurroundingsError {
    clearInterval(this.#pulse);
    this.closed ??= new SurroundingsError('browser_closed', 'the browser closed, or the connection to it was lost');
    for (const session of [this.browser, ...this.#sessions.values()]) session.end(this.closed);
    this.closing.announce();
    return this.closed;
  }
}
