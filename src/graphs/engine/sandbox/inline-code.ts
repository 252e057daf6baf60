import { Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { LONGEST_TIMER_MS } from '../../../core/deadline.js';
import type { ErrorCode } from '../../../core/error-codes.js';
import { messageOf, ToolError } from '../../../core/errors.js';
import { packageFile } from '../../../core/package-files.js';
import type { WorkflowState } from '../state.js';
import { MEMORY_LIMIT_MB, type SandboxReply, type SandboxRequest } from './messages.js';

const DEFAULT_CODE_TIMEOUT_MS = 5000;
const MAX_MESSAGE_LENGTH = 2000;

/** Kept between calls, since starting QuickJS takes far longer than most code does. */
let idleWorker: Worker | undefined;

/**
 * JavaScript from a graph file. It runs in QuickJS, which has nothing of the host in it, on a thread of its own, so
 * that it can be stopped at any moment and this thread still receives signals.
 */
export class InlineCode {
  readonly #source: string;
  /** Statements that neither return nor throw, such as a function that is declared and never called, do nothing. */
  readonly #mustReturn: boolean;

  /** Throws for a syntax error. The code is a function, an expression or a function's body. */
  constructor(
    code: string,
    private readonly timeoutMs = DEFAULT_CODE_TIMEOUT_MS,
  ) {
    const expression = code
      .replace(/^\s*(export\s+default\s|module\.exports\s*=)/, '')
      .replace(/;\s*(\/\/.*\s*)*$/, '');
    const forms = [`async (state, input) => (${expression}\n)`, `async (state, input) => {${code}\n}`];
    const faults = forms.map(syntaxFault);
    const source = forms[faults.indexOf(undefined)];
    if (source === undefined)
      throw new ToolError('invalid_code', `SyntaxError: ${faults[/\breturn\b/.test(code) ? 1 : 0]}`);
    this.#source = source;
    this.#mustReturn = faults[0] !== undefined && !/\bthrow\b/.test(code);
  }

  async run(state: WorkflowState, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    // The config is left out of the sandbox, because it may hold API keys.
    const request = { source: this.#source, state: JSON.stringify({ ...state.getAll(), config: undefined }) };
    const worker = idleWorker ?? startWorker();
    idleWorker = undefined;
    try {
      const json = await this.#ask(worker, request, signal);
      if (json === undefined && this.#mustReturn) {
        throw new ToolError(
          'code_failed',
          'its code returned nothing: write one function, or end with a return statement',
        );
      }
      release(worker);
      return json === undefined ? undefined : JSON.parse(json);
    } catch (error) {
      void worker.terminate();
      throw error;
    }
  }

  #ask(worker: Worker, request: SandboxRequest, signal: AbortSignal): Promise<string | undefined> {
    let stopListening = () => {};
    return new Promise<string | undefined>((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const fail = (code: ErrorCode, message: string) => reject(new ToolError(code, message));
      const onAbort = () => reject(signal.reason);
      const onError = (error: Error) => fail('code_failed', `its code crashed the sandbox: ${error.message}`);
      const onLate = () => fail('timeout', `its code timed out: the time limit is ${this.timeoutMs} ms`);
      const onMessage = (reply: SandboxReply) => {
        if (reply.type === 'started') timer = setTimeout(onLate, Math.min(this.timeoutMs, LONGEST_TIMER_MS));
        else if (reply.type === 'returned') resolve(reply.value);
        else if (reply.isOutOfMemory)
          fail('out_of_memory', `its code ran out of memory: the limit is ${MEMORY_LIMIT_MB} MB`);
        else fail('code_failed', reply.message.slice(0, MAX_MESSAGE_LENGTH));
      };
      signal.addEventListener('abort', onAbort);
      worker.on('message', onMessage).on('error', onError).ref();
      stopListening = () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onAbort);
        worker.off('message', onMessage).off('error', onError);
      };
      worker.postMessage(request);
    }).finally(() => stopListening());
  }
}

/** Only parses: the script is never run here. */
function syntaxFault(source: string): string | undefined {
  try {
    new Script(source);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function startWorker(): Worker {
  const worker = new Worker(packageFile('dist', 'sandbox.js'), {
    env: {},
    execArgv: [],
    resourceLimits: { stackSizeMb: 16 },
  });
  return worker.on('error', () => {
    if (idleWorker === worker) idleWorker = undefined;
  });
}

function release(worker: Worker): void {
  void idleWorker?.terminate();
  idleWorker = worker;
  worker.unref();
}
