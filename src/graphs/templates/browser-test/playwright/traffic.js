/** @import { BrowserContext, Request } from '@playwright/test' */

/** A request that has been open for longer is taken for a long poll. */
const LONG_POLL_MS = 3000;

/** The requests that inputs cause. A write must be accepted before its step has passed. */
export class Traffic {
  /** @type {Map<Request, number>} */
  open = new Map();
  /** @type {Request[]} */
  writes = [];
  /** @type {WeakMap<Request, number>} Known before a request ends, which one with an unread body never does. */
  statuses = new WeakMap();
  hadInput = false;

  /**
   * @param {BrowserContext} context
   * @param {{ method?: string, path: string }[]} reads
   * @param {(origin: string) => boolean} isConsole
   */
  constructor(context, reads, isConsole) {
    context.on('request', (request) => {
      if (!['document', 'fetch', 'xhr'].includes(request.resourceType())) return;
      this.open.set(request, Date.now());
      const [method, { origin, pathname }] = [request.method(), new URL(request.url())];
      const isRead =
        ['GET', 'HEAD', 'OPTIONS'].includes(method) ||
        reads.some((read) => (read.method ?? method) === method && new RegExp(read.path).test(pathname));
      if (this.hadInput && !isRead && isConsole(origin)) this.writes.push(request);
    });
    context.on('response', (response) => this.statuses.set(response.request(), response.status()));
    context.on('requestfinished', (request) => this.open.delete(request));
    context.on('requestfailed', (request) => this.open.delete(request));
  }

  get isQuiet() {
    return [...this.open.values()].every((startedAt) => Date.now() - startedAt > LONG_POLL_MS);
  }

  get isWriting() {
    return this.writes.some((write) => this.open.has(write) && !this.statuses.has(write));
  }

  /** The first write that was refused or never answered, unless the page sent it again. Each is judged once. */
  findRefusal() {
    const writes = this.writes.splice(0);
    const keyOf = (/** @type {Request} */ write) => `${write.method()} ${write.url()} ${write.postData()}`;
    for (const write of new Map(writes.map((each) => [keyOf(each), each])).values()) {
      const status = this.statuses.get(write);
      const fate = status === undefined ? 'was never answered' : `was refused with ${status}`;
      if (status === undefined || status >= 400) return `${write.method()} ${new URL(write.url()).pathname} ${fate}`;
    }
    return undefined;
  }
}
