import type { AnswerTo, BrowserRequest } from '../browser/browser-tool.js';
import type { FieldChange, RunData } from './types.js';

type Untimed<Request> = Request extends unknown ? Omit<Request, 'timeoutMs'> : never;

/** What an action has to work with. */
export interface ActionContext {
  stepId: string;
  timeoutMs: number;
  /** Sends a request to the browser tool, with the step's timeout and the run's abort signal. */
  browser<Request extends Untimed<BrowserRequest>>(request: Request): Promise<AnswerTo<Request['action']>>;
  /** Takes the step's screenshot, under this name if one is given. */
  screenshot(name?: string): Promise<unknown>;
  store(name: string, value: string): void;
  storeData(name: string, value: RunData[string]): void;
  noteSet(change: FieldChange): void;
  /** For values that the page shows to be secret. From now on they are masked, in pictures too. */
  addSecrets(values: string[]): Promise<void>;
}
