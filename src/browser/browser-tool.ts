import type { InternalAnswers, InternalRequest, StepExtras } from './requests.js';

interface Timed extends StepExtras {
  /** How long to wait for the page or the target. Default 10,000. */
  timeoutMs?: number;
}

interface Aimed extends Timed {
  /** In the syntax of workflows, with any values quoted into it. */
  selector: string;
  /** A workflow step's `context`, such as `Origin Servers section`. */
  context?: string;
}

/** The actions that every browser tool offers. */
export type PromisedRequest =
  | ({ action: 'goto'; url: string } & Timed)
  | ({ action: 'wait_for_selector' } & Aimed)
  | ({ action: 'click' } & Aimed)
  | ({ action: 'fill'; value: string } & Aimed)
  | ({ action: 'press'; key: string } & Partial<Aimed>)
  | ({ action: 'get_text' } & Aimed)
  | ({ action: 'screenshot'; path?: string } & Timed);

/** Beyond the promised actions it is internal and may change: pass it on, or reject with `unsupported_action`. */
export type BrowserRequest = PromisedRequest | InternalRequest;

export interface BrowserResult {
  /** Of `get_text`. */
  text?: string;
  /** Of `screenshot`: where the PNG was written. */
  path?: string;
  /** Of `screenshot` without a `path`: the PNG in base64. */
  data?: string;
  /** Of `goto`: where the page ended up. */
  url?: string;
  warnings?: string[];
}

/** All that the runner knows of a browser. */
export interface BrowserTool {
  execute(request: BrowserRequest, signal?: AbortSignal): Promise<BrowserResult>;
}

export type AnswerTo<Action extends BrowserRequest['action']> = BrowserResult &
  (Action extends keyof InternalAnswers ? InternalAnswers[Action] : unknown);

/** `execute`, with the answer typed by the action. For a tool that knows the internal actions. */
export function request<Request extends BrowserRequest>(
  tool: BrowserTool,
  asked: Request,
  signal?: AbortSignal,
): Promise<AnswerTo<Request['action']>> {
  return tool.execute(asked, signal) as Promise<AnswerTo<Request['action']>>;
}
