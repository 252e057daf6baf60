import type { Protocol } from 'devtools-protocol';
import type { Changes } from '../../core/deadline.js';
import type { RequestPattern, SiteProfile } from '../../workflow/site-profile.js';
import type { Session } from '../cdp/connection.js';

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** The requests that a page waits for before it shows something. */
const AWAITED_TYPES = new Set(['Document', 'Script', 'XHR', 'Fetch']);
const REPEATS_OF_A_POLL = 3;
const POLL_FOLLOWS_WITHIN_MS = 100;
const UNREAD_BODY_MS = 30;
const UNREAD_STREAM_MS = 150;
const MOST_REMEMBERED = 500;

/** The input that a request is put down to. */
export interface Cause {
  stepId: string;
  kind: 'press' | 'typing';
  /** What was typed. */
  text?: string;
}

export interface Exchange {
  id: string;
  session: Session;
  frameId?: string;
  type?: string;
  method: string;
  origin: string;
  path: string;
  search: string;
  body?: string;
  startedAt: number;
  /** Counts the inputs and navigations before it. */
  action: number;
  isPoll: boolean;
  status: number | null;
  /** Why it broke. */
  networkError?: string;
  isOver: boolean;
  /** Runs out when no more of the body comes. */
  unread?: NodeJS.Timeout;
  /** Set on the writes that an input caused. */
  cause?: Cause;
}

/** The page's requests: which are writes, what caused them, and which the page is still waiting for. */
export class Traffic {
  writes: Exchange[] = [];
  /** A navigation or a WebSocket message followed an input. */
  sentOther = false;
  /** A request of the last action's that broke or was refused, so that what the page shows may be incomplete. */
  failedRead: Exchange | undefined;
  /** The statuses of the documents that the last action loaded, by request. */
  readonly documentStatuses = new Map<string, number>();
  #isListedRead = matcherOf([]);
  #isListedPoll = matcherOf([]);
  #cause: Cause | undefined;
  #action = 0;
  #lastPress = 0;
  readonly #open = new Map<string, Exchange>();
  readonly #counts = new Map<string, number>();
  readonly #lastEnded = new Map<string, { at: number; wasBackground: boolean }>();
  readonly #unprompted = new Set<string>();

  constructor(private readonly changes: Changes) {}

  beginRun({ reads, polls = [] }: SiteProfile): void {
    this.#isListedRead = matcherOf([...reads, ...polls]);
    this.#isListedPoll = matcherOf(polls);
    [this.writes, this.sentOther] = [[], false];
    this.#cause = undefined;
  }

  /** What follows is put down to this input, or with none to the loading of a page. */
  beginAction(cause: Cause | undefined): void {
    this.#cause = cause;
    this.#action++;
    if (cause?.kind === 'press') this.#lastPress = this.#action;
    this.#counts.clear();
    this.documentStatuses.clear();
    this.failedRead = undefined;
    if (this.#lastEnded.size > MOST_REMEMBERED) this.#lastEnded.clear();
    if (this.#unprompted.size > MOST_REMEMBERED) this.#unprompted.clear();
  }

  get cause(): Cause | undefined {
    return this.#cause;
  }

  get writesSinceLastPress(): Exchange[] {
    return this.writes.filter(({ action }) => action > this.#lastPress);
  }

  get lastActionWrote(): boolean {
    return this.writes.at(-1)?.action === this.#action;
  }

  /** When the newest request that the last action began, and that is still in flight, started. */
  get awaitedSince(): number | undefined {
    const isAwaited = ({ action, isPoll, type = '' }: Exchange): boolean =>
      action === this.#action && !isPoll && AWAITED_TYPES.has(type);
    return [...this.#open.values()].findLast(isAwaited)?.startedAt;
  }

  watch(session: Session): void {
    session.on('Network.requestWillBeSent', (event) => this.#begin(event, session));
    session.on('Network.responseReceived', ({ requestId, response }) => this.#answer(requestId, response));
    session.on('Network.dataReceived', ({ requestId }) => this.#open.get(requestId)?.unread?.refresh());
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText }) => this.#end(requestId, errorText));
    session.on('Network.webSocketFrameSent', () => {
      this.sentOther ||= this.#cause !== undefined;
    });
    session.on('Page.frameNavigated', ({ frame }) =>
      this.#abandon((open) => open.frameId === frame.id && open.type !== 'Document'),
    );
    session.on(
      'Page.frameDetached',
      ({ frameId, reason }) => reason === 'remove' && this.#abandon((open) => open.frameId === frameId),
    );
  }

  /** A tab that has closed reports nothing more. */
  abandonSession(session: Session): void {
    this.#abandon((open) => open.session === session);
  }

  #abandon(isLeft: (open: Exchange) => boolean): void {
    for (const open of [...this.#open.values()].filter(isLeft))
      this.#end(open.id, 'the page went away before the answer came');
  }

  #begin(
    { requestId, request, type, frameId, redirectResponse }: Protocol.Network.RequestWillBeSentEvent,
    session: Session,
  ): void {
    if (redirectResponse) {
      // A 307 or 308 sends the same write on, and its answer is the one that counts.
      if (this.#open.get(requestId)?.method === request.method) return;
      this.#answer(requestId, redirectResponse);
      this.#end(requestId);
    }
    if (!request.url.startsWith('http')) return;
    const { origin, pathname: path, search } = new URL(request.url);
    const { method, postData: body } = request;
    const facts = { id: requestId, session, frameId, type, method, origin, path, search, body, action: this.#action };
    const exchange: Exchange = {
      ...facts,
      startedAt: performance.now(),
      isPoll: this.#isListedPoll(facts) || this.#isPoll(facts),
      status: null,
      isOver: false,
    };
    this.#open.set(requestId, exchange);
    if (type === 'Document') this.sentOther ||= this.#cause !== undefined;
    if (SAFE_METHODS.has(method) || this.#isListedRead(facts)) return;
    // The very same request that the page also sends unasked, such as a heartbeat, is not the input's doing.
    const signature = `${keyOf(facts)}${search} ${body}`;
    if (!this.#cause) this.#unprompted.add(signature);
    else if (!this.#unprompted.has(signature) || (request.hasPostData && body === undefined)) {
      exchange.cause = this.#cause;
      this.writes.push(exchange);
    }
    this.changes.announce();
  }

  /** A poll repeats itself, or follows hard on one of its kind that was there before the action. */
  #isPoll(request: Address): boolean {
    const key = keyOf(request);
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    const last = this.#lastEnded.get(key);
    return (
      count > REPEATS_OF_A_POLL ||
      (last?.wasBackground === true && performance.now() - last.at < POLL_FOLLOWS_WITHIN_MS)
    );
  }

  #answer(requestId: string, { status, mimeType, headers }: Protocol.Network.Response): void {
    const exchange = this.#open.get(requestId);
    if (!exchange) return;
    exchange.status = status;
    exchange.isPoll ||= mimeType === 'text/event-stream';
    if (exchange.type === 'Fetch') this.#endIfUnread(exchange, headers);
    if (exchange.type === 'Document') this.documentStatuses.set(requestId, status);
    this.changes.announce();
  }

  /** Chrome reports no end for a `no-store` answer whose body the page does not read. */
  #endIfUnread(exchange: Exchange, headers: Protocol.Network.Headers): void {
    const header = (wanted: string): string | undefined =>
      Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
    if (!header('cache-control')?.includes('no-store')) return;
    const graceMs = header('content-length') === undefined ? UNREAD_STREAM_MS : UNREAD_BODY_MS;
    exchange.unread = setTimeout(() => this.#end(exchange.id), graceMs).unref();
  }

  #end(requestId: string, networkError?: string): void {
    const exchange = this.#open.get(requestId);
    if (!exchange) return;
    this.#open.delete(requestId);
    exchange.isOver = true;
    if (exchange.status === null) exchange.networkError = networkError;
    const wasBackground = exchange.isPoll || exchange.action !== this.#action;
    this.#lastEnded.set(keyOf(exchange), { at: performance.now(), wasBackground });
    const hasFailed =
      exchange.status === null ? networkError !== CANCELLED : exchange.status >= 400 && exchange.status !== 404;
    if (hasFailed && !wasBackground && !exchange.cause && AWAITED_TYPES.has(exchange.type ?? ''))
      this.failedRead ??= exchange;
    this.changes.announce();
  }
}

export const CANCELLED = 'net::ERR_ABORTED';

type Address = Pick<Exchange, 'method' | 'origin' | 'path'>;

function matcherOf(patterns: RequestPattern[]): (request: Address) => boolean {
  const compiled = patterns.map(({ method, path }) => ({ method, path: new RegExp(path) }));
  return ({ method, path }) => compiled.some((each) => (each.method ?? method) === method && each.path.test(path));
}

export function keyOf({ method, origin, path }: Address): string {
  return `${method} ${origin}${path}`;
}
