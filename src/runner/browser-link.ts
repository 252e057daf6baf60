import { BasicToolAdapter, beginRun, unwatchedEvidence } from '../browser/basic-tool.js';
import { type AnswerTo, type BrowserRequest, type BrowserTool, request } from '../browser/browser-tool.js';
import type { RunEvidence } from '../browser/proof/evidence.js';
import type { RunSetup } from '../browser/requests.js';
import { abortedError, untilAborted } from '../core/deadline.js';

/** One run's use of a browser tool: every request carries the run's abort signal, and warnings are passed on. */
export class BrowserLink {
  #tool: BrowserTool;

  constructor(
    private readonly given: BrowserTool,
    private readonly signal: AbortSignal | undefined,
    private readonly warn: (message: string) => void,
  ) {
    // Until the tool has said that it knows the internal actions, none is sent to it.
    this.#tool = new BasicToolAdapter(given);
  }

  async begin(setup: RunSetup): Promise<void> {
    this.#tool = await beginRun(this.given, setup, this.signal);
  }

  /** Whether the tool watches the page and the network between requests. */
  get isWatching(): boolean {
    return this.#tool === this.given;
  }

  async send<Request extends BrowserRequest>(asked: Request): Promise<AnswerTo<Request['action']>> {
    if (this.signal?.aborted) throw abortedError();
    // A user's tool may ignore the signal.
    const answer = await untilAborted(request(this.#tool, asked, this.signal), this.signal);
    for (const warning of answer.warnings ?? []) this.warn(warning);
    return answer;
  }

  async end(timeoutMs: number, hasFailed: boolean): Promise<RunEvidence> {
    const answer = await request(this.#tool, { action: 'end_run', timeoutMs, hasFailed }, this.signal).catch(
      () => undefined,
    );
    return answer?.evidence ?? unwatchedEvidence(true);
  }
}
