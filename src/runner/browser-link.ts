import type { BrowserRequest, BrowserResult, BrowserTool } from '../browser/browser-tool.js';
import type { RunEvidence, RunSetup } from '../browser/requests.js';
import { abortedError, untilAborted } from '../core/deadline.js';
import { codeOf } from '../core/errors.js';

const HARMLESS = new Set(['goto', 'wait_for_selector', 'get_text', 'screenshot']);

/** One run's use of a browser tool, which may be ours or a user's own with only the promised actions. */
export class BrowserLink {
  isBasic = false;
  #hadInput = false;

  constructor(
    private readonly tool: BrowserTool,
    private readonly signal: AbortSignal | undefined,
    private readonly warn: (message: string) => void,
  ) {}

  async begin(setup: RunSetup): Promise<void> {
    try {
      this.isBasic = (await this.tool.execute({ action: 'begin_run', ...setup }, this.signal))?.watching !== true;
    } catch (error) {
      this.isBasic = true;
      if (codeOf(error) !== 'unsupported_action') throw error;
    }
  }

  async send(request: BrowserRequest): Promise<BrowserResult> {
    if (this.signal?.aborted) throw abortedError();
    this.#hadInput ||= this.isBasic && !HARMLESS.has(request.action);
    // A user's tool may pay the signal no heed.
    const result = await untilAborted(Promise.resolve(this.tool.execute(request, this.signal)), this.signal);
    for (const warning of result?.warnings ?? []) this.warn(warning);
    return result ?? {};
  }

  /** For the internal actions that a basic tool does without. */
  sendIfKnown(request: BrowserRequest): Promise<BrowserResult> {
    return this.isBasic ? Promise.resolve({}) : this.send(request);
  }

  async end(timeoutMs: number): Promise<RunEvidence> {
    if (this.isBasic) return { sideEffects: this.#hadInput ? 'possible' : 'none', writes: [] };
    const result = await this.tool.execute({ action: 'end_run', timeoutMs }, this.signal).catch(() => undefined);
    return result?.evidence ?? { sideEffects: 'possible', writes: [] };
  }
}
