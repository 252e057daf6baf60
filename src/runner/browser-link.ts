import { BasicToolAdapter, beginRun, unwatchedEvidence } from '../browser/basic-tool.js';
import { type AnswerTo, type BrowserRequest, type BrowserTool, request } from '../browser/browser-tool.js';
import { gateUnavailable } from '../browser/gate/gate.js';
import type { RunEvidence } from '../browser/proof/evidence.js';
import type { RunSetup } from '../browser/requests.js';
import { abortedError, untilAborted } from '../core/deadline.js';

/** One run's use of a browser tool: every request carries the run's abort signal, and warnings are passed on. */
export class BrowserLink {
  /** The background writes that a gate stopped, once the run has ended. */
  dropped: string[] = [];
  #tool: BrowserTool;
  #hasGate = false;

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

  /** Throws unless the tool is sure to let no write out. Its run must then begin anew, behind the gate. */
  async openGate(setup: RunSetup, keepsPage: boolean): Promise<void> {
    const { profile, baseUrl } = setup;
    // Not broken off by the signal, so that a gate which does open is also closed.
    const answer =
      this.isWatching && (await request(this.#tool, { action: 'open_gate', profile, baseUrl, keepsPage }, this.signal));
    this.#hasGate = answer && answer.isGated === true;
    if (!this.#hasGate) throw gateUnavailable('this browser tool has only the basic actions');
    await this.begin(setup);
  }

  async closeGate(): Promise<void> {
    if (this.#hasGate) await this.given.execute({ action: 'close_gate' });
    this.#hasGate = false;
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
    this.dropped = answer?.dropped ?? [];
    return answer?.evidence ?? unwatchedEvidence(true);
  }
}
