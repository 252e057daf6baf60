import type { Protocol } from 'devtools-protocol';
import type { Changes } from '../../core/deadline.js';
import { TIMER_MARKS } from '../../injected/activity/page-events.js';
import type { SiteProfile } from '../../workflow/site-profile.js';
import type { Session } from '../cdp/connection.js';
import { CANCELLED, isConsole, isRead, matchesAny } from './attribution.js';
import { mentions } from './content.js';
import type { Limits } from './limits.js';
import { type Cause, type Exchange, lastInputOf, newLog, record, type Write } from './log.js';
import { Polls } from './polls.js';
import { hasFailed, isRepeatOf } from './repeats.js';
import { Sockets } from './sockets.js';

/** The requests that a page waits for before it shows something. */
const AWAITED_TYPES = new Set(['Document', 'Script', 'XHR', 'Fetch']);
const STREAMS = /event-stream|grpc/;

/** A request in flight, with what only Chrome's events need of it. */
interface Flight {
  id: string;
  session: Session;
  frameId?: string;
  exchange: Exchange;
  /** The action during which it began, even where that is not what caused it. */
  during: object;
  startedAt: number;
  isPoll: boolean;
  /** It may change something, so the body of its answer is read. */
  isWrite: boolean;
  /** Settles when a body that Chrome did not send along has been fetched. */
  bodyRead?: Promise<void>;
  /** Runs out when no more of the answer comes. */
  silence?: NodeJS.Timeout;
}

/** Keeps out of the log the writes that never leave the browser. */
export interface WriteFilter {
  stops(write: Write): boolean;
}

/** Chrome leaves a file, a blob or a stream out of its event, and also a body that is large. */
function bodyOf({ postData, hasPostData }: Protocol.Network.Request): string | undefined {
  return postData ?? (hasPostData ? undefined : '');
}

/** Turns the network events of every page, frame and worker into the log, and knows what is still in flight. */
export class Traffic {
  log = newLog();
  /** A request of the last action's that broke or was refused, so that what the page shows may be incomplete. */
  failedRead: Exchange | undefined;
  /** Refused writes that no step caused, until they are reported as warnings. */
  readonly backgroundRefusals: Exchange[] = [];
  /** The statuses of the documents that the last action loaded, by request. */
  readonly documentStatuses = new Map<string, number>();
  /** When each write went out. */
  readonly sentAt = new WeakMap<Exchange, number>();
  consoleOrigin: string | undefined;
  filter: WriteFilter | undefined;
  #otherOrigins = new Set<string>();
  #profile: Pick<SiteProfile, 'reads' | 'polls' | 'writes'> = { reads: [] };
  /** The last input or `navigate`, which may be the runner's own. */
  #action: { isInternal: boolean; search?: string } = { isInternal: false };
  readonly #flights = new Map<string, Flight>();
  readonly #polls = new Polls();
  readonly #sockets: Sockets;

  constructor(
    private readonly changes: Changes,
    private readonly limits: Limits,
  ) {
    this.#sockets = new Sockets(limits, {
      sent: (url, body) => {
        const message = this.messageOf(url, body);
        return this.enter(message) ? message : undefined;
      },
      changed: (message) => this.#close(message),
    });
  }

  beginRun(profile: SiteProfile, consoleOrigin: string | undefined): void {
    [this.log, this.#profile, this.consoleOrigin] = [newLog(), profile, consoleOrigin];
    this.#otherOrigins = new Set(profile.apiOrigins);
  }

  /** What follows is put down to this input or `navigate`. `url` is that of the frame that gets an input. */
  beginAction(cause: Omit<Cause, 'order'>, url?: string): void {
    if (url?.startsWith('http')) this.#otherOrigins.add(new URL(url).origin);
    record<Cause>(this.log, this.log.causes, cause);
    this.beginWork(false);
  }

  /** A click of the runner's own, on a banner or a pager, is waited for like any other but is no step's input. */
  beginWork(isInternal: boolean, search?: string): void {
    this.#action = { isInternal, search };
    this.#polls.beginAction();
    this.documentStatuses.clear();
    this.failedRead = undefined;
  }

  get cause(): Cause | undefined {
    return this.log.causes.at(-1);
  }

  /** When the newest request that the last action began, and that is still in flight, started. */
  get awaitedSince(): number | undefined {
    const isAwaited = ({ during, isPoll, exchange: { type = '' } }: Flight): boolean =>
      during === this.#action && !isPoll && AWAITED_TYPES.has(type);
    return [...this.#flights.values()].findLast(isAwaited)?.startedAt;
  }

  /** Whether a request that began after `time` is in flight. A list's pages look like a poll, so those count too. */
  hasRequestSince(time: number): boolean {
    return [...this.#flights.values()].some(
      ({ startedAt, exchange }) =>
        startedAt >= time && AWAITED_TYPES.has(exchange.type ?? '') && !matchesAny(this.#profile.polls ?? [], exchange),
    );
  }

  /** How much longer input should wait for the scripts that are loading, whichever action asked for them. */
  get scriptWaitMs(): number {
    const { ownScriptMs, foreignScriptMs } = this.limits;
    const scripts = [...this.#flights.values()].filter(({ exchange, isPoll }) => exchange.type === 'Script' && !isPoll);
    const ends = scripts.map(
      ({ startedAt, exchange }) => startedAt + (exchange.toConsole ? ownScriptMs : foreignScriptMs),
    );
    return Math.max(0, Math.max(...ends) - performance.now());
  }

  watch(session: Session): void {
    session.on('Network.requestWillBeSent', (event) => this.#begin(event, session));
    session.on('Network.responseReceived', ({ requestId, response }) => this.#answer(requestId, response));
    session.on('Network.dataReceived', ({ requestId }) => this.#flights.get(requestId)?.silence?.refresh());
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText }) => this.#end(requestId, errorText));
    session.on('Network.webTransportCreated', () => this.noteOtherEffect());
    session.on('Page.downloadWillBegin', () => this.noteOtherEffect());
    this.#sockets.watch(session);
    session.on('Page.frameNavigated', ({ frame }) =>
      this.#abandon(({ frameId, exchange }) => frameId === frame.id && exchange.type !== 'Document'),
    );
    session.on(
      'Page.frameDetached',
      ({ frameId, reason }) => reason === 'remove' && this.#abandon((flight) => flight.frameId === frameId),
    );
  }

  /** Something followed an input that may have had an effect which the log cannot show. */
  noteOtherEffect(): void {
    const { cause } = this;
    this.log.hasOtherEffects ||=
      cause !== undefined && cause.kind !== 'navigation' && !cause.isLogin && !this.#action.isInternal;
  }

  /** A tab or a worker that has ended reports nothing more. */
  abandonSession(session: Session): void {
    this.#abandon((flight) => flight.session === session);
  }

  #abandon(isLeft: (flight: Flight) => boolean): void {
    for (const { id } of [...this.#flights.values()].filter(isLeft))
      this.#end(id, 'the page went away before the answer came');
  }

  messageOf(url: string, body: string | undefined): Exchange {
    return this.#exchangeOf('WS', url.replace(/^ws/, 'http'), { type: 'WebSocket', body });
  }

  requestOf(request: Protocol.Network.Request, facts: Pick<Exchange, 'type' | 'timer'>): Exchange {
    const { method, url, headers } = request;
    return this.#exchangeOf(method, url, { ...facts, body: bodyOf(request), sender: headers.Origin });
  }

  #exchangeOf(method: string, url: string, facts: Pick<Exchange, 'type' | 'body' | 'timer' | 'sender'>): Exchange {
    const { origin, pathname: path, search } = new URL(url);
    const toConsole = isConsole(origin, this.consoleOrigin, this.#otherOrigins);
    return { ...facts, method, origin, path, search, toConsole, status: null, isOver: false };
  }

  /** Enters it in the log if it is a write that an action caused. */
  enter(exchange: Exchange): boolean {
    if (isRead(exchange, this.#profile)) return false;
    const { cause } = this;
    const { search } = this.#action;
    // The query for what the runner typed into a list's search box holds the object's name, and is still no write.
    if (search && exchange.method === 'POST' && !exchange.timer && mentions(exchange, search)) return false;
    if (this.#action.isInternal) exchange.timer ??= 'background';
    const isListed = matchesAny(this.#profile.writes ?? [], exchange);
    if (!isListed && this.#polls.isHeartbeat(exchange)) return false;
    if (cause && (cause.kind !== 'navigation' || isListed)) {
      // A body that is still to be read may turn out to be a query's.
      const isKnown = exchange.body !== undefined || exchange.method === 'WS';
      if (isKnown && this.filter?.stops({ ...exchange, cause })) return false;
      this.#add(exchange, cause);
      return true;
    }
    this.#polls.noteUnprompted(exchange);
    // A page may keep what an input changed, and send it when it is next loaded.
    this.log.hasOtherEffects ||= exchange.toConsole && lastInputOf(this.log)?.isLogin === false;
    return false;
  }

  #add(write: Exchange, cause: Cause): void {
    this.log.writes.push(Object.assign(write, { cause }));
    this.sentAt.set(write, performance.now());
    this.changes.announce();
  }

  /** A write that the page also sends unasked is no step's, unless it goes well unasked and fails right after a click. */
  #noteBackgroundRefusal({ exchange, during }: Flight): void {
    const { cause } = this;
    const isOfPress = during === this.#action && cause?.kind === 'press' && exchange.timer === undefined;
    if (isOfPress && this.#polls.wasAccepted(exchange))
      this.#add(Object.assign(exchange, { timer: 'background' }), cause);
    else this.backgroundRefusals.push(exchange);
  }

  #strike(exchange: Exchange): void {
    this.log.writes = this.log.writes.filter((write) => write !== exchange);
    exchange.cause = undefined;
  }

  #begin(event: Protocol.Network.RequestWillBeSentEvent, session: Session): void {
    const { requestId: id, request, type, frameId, redirectResponse, initiator } = event;
    if (!request.url.startsWith('http')) return;
    const functions = initiator.stack?.callFrames.map(({ functionName }) => functionName) ?? [];
    const timer = (['background', 'earlier-input'] as const).find((kind) => functions.includes(TIMER_MARKS[kind]));
    const exchange = this.requestOf(request, { type, timer });
    const earlier = this.#flights.get(id);
    if (redirectResponse && earlier?.isWrite) {
      this.#redirect(earlier.exchange, redirectResponse.status, exchange);
      return;
    }
    const startedAt = performance.now();
    const isPoll = this.#polls.noteStart(exchange, startedAt).isPoll || matchesAny(this.#profile.polls ?? [], exchange);
    const isWrite = this.enter(exchange);
    const flight: Flight = { id, session, frameId, exchange, during: this.#action, startedAt, isPoll, isWrite };
    this.#flights.set(id, flight);
    if (type === 'Document' && !isWrite) this.noteOtherEffect();
    if (isWrite && exchange.body === undefined) flight.bodyRead = this.#readBody(flight);
  }

  /** A 307 or 308 sends the same write on. Any other redirect is its answer, and is followed to see where it ends. */
  #redirect(write: Exchange, status: number, { method, origin, path, toConsole }: Exchange): void {
    if (method === 'GET') write.status ??= status;
    write.redirect = { origin, path, toConsole, status: null };
    this.changes.announce();
  }

  /** Chrome leaves large bodies, and those with a file in them, out of its event. */
  async #readBody({ id, session, exchange }: Flight): Promise<void> {
    const asked = await session.send('Network.getRequestPostData', { requestId: id }).catch(() => undefined);
    exchange.body = asked?.postData;
    const { cause } = exchange;
    if (isRead(exchange, this.#profile) || (cause && this.filter?.stops({ ...exchange, cause })))
      this.#strike(exchange);
  }

  #answer(requestId: string, response: Protocol.Network.Response): void {
    const flight = this.#flights.get(requestId);
    if (!flight) return;
    const { exchange } = flight;
    const { status, mimeType, fromServiceWorker, serviceWorkerResponseSource } = response;
    exchange.status ??= status;
    // An answer that streams its progress gives the outcome only at its end.
    if (!/ndjson/.test(mimeType)) exchange.answerOrder = ++this.log.clock;
    if (exchange.redirect) exchange.redirect.status = status;
    if (exchange.type === 'Document') this.documentStatuses.set(requestId, status);
    if (fromServiceWorker && flight.isWrite) this.#noteRelay(exchange, serviceWorkerResponseSource === 'network');
    flight.isPoll ||= mimeType === 'text/event-stream';
    const silenceMs = flight.isWrite
      ? STREAMS.test(mimeType)
        ? 0
        : this.limits.replyBodyMs
      : this.#unreadMs(exchange, response);
    const cut = (): void => {
      exchange.isReplyCut = /json/.test(mimeType) || STREAMS.test(mimeType);
      this.#end(requestId, CANCELLED);
    };
    if (silenceMs !== undefined) flight.silence = setTimeout(cut, silenceMs).unref();
    this.changes.announce();
  }

  /** A write that a service worker only passed on is in the log twice, and the worker's own entry is kept. */
  #noteRelay(write: Exchange, isFromNetwork: boolean): void {
    write.isFromServiceWorker = !isFromNetwork;
    const twin = this.log.writes
      .slice(this.log.writes.indexOf(write as Write) + 1)
      .some((later) => isRepeatOf(write, later));
    if (isFromNetwork && twin) this.#strike(write);
  }

  /** Chrome reports no end for a `no-store` answer whose body the page does not read. */
  #unreadMs({ type }: Exchange, { headers }: Protocol.Network.Response): number | undefined {
    const header = (wanted: string): string | undefined =>
      Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
    if (type !== 'Fetch' || !header('cache-control')?.includes('no-store')) return undefined;
    return header('content-length') === undefined ? this.limits.unreadStreamMs : this.limits.unreadBodyMs;
  }

  #end(requestId: string, networkError?: string): void {
    const flight = this.#flights.get(requestId);
    if (!flight) return;
    this.#flights.delete(requestId);
    clearTimeout(flight.silence);
    const { exchange, isWrite } = flight;
    if (exchange.status === null) exchange.networkError = networkError;
    const wasBackground = flight.isPoll || flight.during !== this.#action;
    this.#polls.noteEnd(exchange, wasBackground, performance.now());
    if (isWrite) {
      void this.#readReply(flight, networkError === undefined).then(() => this.#close(exchange));
      this.changes.announce();
      return;
    }
    const { status, type = '' } = exchange;
    const isBad = status === null ? networkError !== CANCELLED : status >= 400 && status !== 404;
    if (isBad && !wasBackground && AWAITED_TYPES.has(type)) this.failedRead ??= exchange;
    if (status !== null && hasFailed(exchange) && exchange.toConsole && !isRead(exchange, this.#profile))
      this.#noteBackgroundRefusal(flight);
    this.#close(exchange);
  }

  /** A page that has left takes its answers along, and then the status has to do. */
  async #readReply({ id, session, exchange, bodyRead }: Flight, isLoaded: boolean): Promise<void> {
    await bodyRead;
    if (!isLoaded || !exchange.toConsole) return;
    const reply = await session.send('Network.getResponseBody', { requestId: id }).catch(() => undefined);
    if (reply) exchange.reply = Buffer.from(reply.body, reply.base64Encoded ? 'base64' : 'utf8').toString();
  }

  #close(exchange: Exchange): void {
    exchange.isOver = true;
    exchange.answerOrder ??= ++this.log.clock;
    this.changes.announce();
  }
}
