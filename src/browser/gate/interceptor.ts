import type { Protocol } from 'devtools-protocol';
import type { Chrome } from '../cdp/chrome.js';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;

/** The gate of one browser context. */
export interface ContextGate {
  readonly contextId: string;
  allows(paused: PausedRequest): boolean;
  /** Whether a frame or a worker is known to be in its context. */
  knows(id: string): boolean;
  /** Whether it surely is not, once all of the context's pages have reported their frames. */
  disowns(id: string): Promise<boolean>;
  /** Is told of each request of its context, and of what became of it. */
  note(paused: PausedRequest, isAllowed: boolean): void;
}

const interceptors = new WeakMap<Chrome, Interceptor>();

/**
 * Pauses every request of a Chrome while any context has a gate. Only the browser's own session sees those of workers
 * and of pages that unload, and it sees the requests of all other contexts too, which have to go on as ever.
 */
export class Interceptor {
  readonly #gates = new Set<ContextGate>();

  private constructor(private readonly chrome: Chrome) {
    const { browser } = chrome.connection;
    browser.on('Fetch.requestPaused', async (paused) => {
      const { requestId } = paused;
      if (await this.#allows(paused).catch(() => false)) browser.tell('Fetch.continueRequest', { requestId });
      // After `Aborted` a form's page stays as it is. Any other reason would bring Chrome's error page.
      else browser.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    });
  }

  static of(chrome: Chrome): Interceptor {
    const interceptor = interceptors.get(chrome) ?? new Interceptor(chrome);
    interceptors.set(chrome, interceptor);
    return interceptor;
  }

  /** It holds only for the pages that are opened afterwards. */
  async add(gate: ContextGate): Promise<void> {
    this.#gates.add(gate);
    await this.chrome.connection.browser.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
  }

  /** For a gate whose context is gone. */
  remove(gate: ContextGate): void {
    if (this.#gates.delete(gate) && this.#gates.size === 0) this.chrome.connection.browser.tell('Fetch.disable');
  }

  async #allows(paused: PausedRequest): Promise<boolean> {
    const { frameId } = paused;
    const gates = [...this.#gates];
    // Judged before anything is awaited, since the next input may change the verdict.
    const refusing = gates.filter((gate) => !gate.allows(paused));
    const knower = () => gates.find((gate) => gate.knows(frameId));
    let owner = knower();
    if (!owner && refusing.length === 0) return true;
    if (!owner && frameId) {
      const contextId = await this.#contextOf(frameId);
      // A frame that shares its parent's process is no target, so Chrome cannot say where it is.
      const isForeign =
        contextId !== undefined || (await Promise.all(gates.map((gate) => gate.disowns(frameId)))).every(Boolean);
      owner = gates.find((gate) => gate.contextId === contextId) ?? knower();
      if (!owner) return isForeign;
    }
    const isAllowed = owner !== undefined && !refusing.includes(owner);
    owner?.note(paused, isAllowed);
    return isAllowed;
  }

  async #contextOf(targetId: string): Promise<string | undefined> {
    const answer = await this.chrome.connection.browser
      .send('Target.getTargetInfo', { targetId })
      .catch(() => undefined);
    return answer?.targetInfo.browserContextId;
  }
}
