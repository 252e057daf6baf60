import { pause } from '../core/deadline.js';
import { codeOf, ToolError } from '../core/errors.js';
import { quoteText } from '../selectors/quote.js';
import { rankContained } from '../selectors/text-match.js';
import type { Selector } from '../selectors/types.js';
import type { Target } from '../workflow/bound-step.js';
import { type BrowserRequest, type BrowserResult, type BrowserTool, request } from './browser-tool.js';
import { PageFailure } from './failure.js';
import type { RunEvidence } from './proof/evidence.js';
import type { InternalAnswers, RunSetup } from './requests.js';

type Request<Action extends BrowserRequest['action']> = Extract<BrowserRequest, { action: Action }>;

const WITHOUT_INPUT = new Set<BrowserRequest['action']>(['goto', 'wait_for_selector', 'get_text', 'screenshot']);

/** A target as the promised actions take it. A row is part of the selector, so that no tool can overlook it. */
export function aimAt(target: Target): { selector: string; context?: string; target: Target } {
  const { selector, scope } = target;
  if (scope?.kind !== 'row') return { selector: selector.source, context: scope?.source, target };
  const source = `row:has-text(${quoteText(scope.text.value)}) >> ${selector.source}`;
  return { selector: source, target: { selector: { ...selector, source }, scope } };
}

/** Begins a run, and gives the tool to use for it: this one, or an adapter if it has only the promised actions. */
export async function beginRun(tool: BrowserTool, setup: RunSetup, signal?: AbortSignal): Promise<BrowserTool> {
  try {
    if ((await request(tool, { action: 'begin_run', ...setup }, signal))?.watching) return tool;
  } catch (error) {
    if (codeOf(error) !== 'unsupported_action') throw error;
  }
  return new BasicToolAdapter(tool);
}

/** All that can be said of a run whose network nobody watched. */
export function unwatchedEvidence(hadInput: boolean): RunEvidence {
  return { sideEffects: hadInput ? 'possible' : 'none', changed: hadInput, proof: 'none', writes: [] };
}

/** Serves one run's internal requests with a user's own tool, which has only the promised actions. */
export class BasicToolAdapter implements BrowserTool {
  #waitFor: Selector | undefined;
  #hadInput = false;

  constructor(private readonly tool: BrowserTool) {}

  async execute(
    asked: BrowserRequest,
    signal?: AbortSignal,
  ): Promise<BrowserResult & Partial<InternalAnswers[keyof InternalAnswers]>> {
    const timeoutMs = 'timeoutMs' in asked ? asked.timeoutMs : undefined;
    const send = (next: BrowserRequest): Promise<BrowserResult> =>
      this.#send({ ...next, timeoutMs } as BrowserRequest, signal);
    switch (asked.action) {
      case 'begin_step':
        this.#waitFor = asked.waitFor;
        return {};
      case 'finish_step':
        return this.#waitFor ? send({ action: 'wait_for_selector', ...aimAt({ selector: this.#waitFor }) }) : {};
      case 'caption':
      case 'settle':
      case 'check_change':
        return {};
      case 'pause':
        await pause(asked.durationMs, signal);
        return {};
      case 'scroll':
        // Such a tool scrolls to each target by itself, so it is enough that this one is on the page.
        return send({ action: 'wait_for_selector', ...aimAt(asked.target) });
      case 'click':
        if (asked.gesture) throw cannot(`${asked.gesture}-click`);
        if (asked.promptText !== undefined) throw cannot('answer a prompt() with a value');
        return this.#send(asked, signal);
      case 'drag':
        throw cannot('drag');
      case 'read_rows':
        throw cannot('read a whole list');
      case 'read_fields':
        throw cannot('read or set fields by label');
      case 'add_item':
        await send({ action: 'fill', ...aimAt(asked.target), value: asked.value });
        return send({ action: 'press', ...aimAt(asked.target), key: 'Enter' });
      case 'select':
        await send({ action: 'click', ...aimAt(asked.target) });
        return send({ action: 'click', selector: `option:text(${quoteText(asked.value)})` });
      case 'expect':
        return asked.hidden || asked.value !== undefined ? send(asked) : expectText(asked, send);
      case 'check_row':
      case 'check_list_page':
      case 'check_login':
        return { finding: { answer: 'unknown', why: 'the browser tool cannot check it' } };
      case 'diagnose':
        return { diagnosis: { consoleErrors: [], nearby: [] } };
      case 'end_run':
        return { evidence: unwatchedEvidence(this.#hadInput) };
      default:
        return this.#send(asked, signal);
    }
  }

  async #send(asked: BrowserRequest, signal?: AbortSignal): Promise<BrowserResult> {
    this.#hadInput ||= !WITHOUT_INPUT.has(asked.action);
    // A user's tool may answer with nothing, and `get_text` with the bare string.
    const result: BrowserResult | string | undefined = await this.tool.execute(asked, signal);
    return typeof result === 'string' ? { text: result } : (result ?? {});
  }
}

/** Such a tool might ignore what it does not know, and the step would then pass undone. */
function cannot(gesture: string): ToolError {
  return new ToolError('unsupported_action', `this browser tool has only the basic actions, so it cannot ${gesture}`);
}

async function expectText(
  { target, text }: Request<'expect'>,
  send: (next: BrowserRequest) => Promise<BrowserResult>,
): Promise<BrowserResult> {
  if (!text) return send({ action: 'wait_for_selector', ...aimAt(target) });
  const { text: shown = '' } = await send({ action: 'get_text', ...aimAt(target) });
  if (rankContained(shown, text) !== undefined) return {};
  throw new PageFailure('assertion_failed', {
    expected: `${target.selector.source} to have the text "${text.value}"`,
    found: `the text "${shown}"`,
  });
}
