import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, messageOf, ToolError } from '../../core/errors.js';
import { onProcessExit } from '../../core/exit-hooks.js';
import type { Secrets } from '../../core/secrets.js';
import { childEnvironment, secretsIn } from './environment.js';
import { ProcessFamily } from './process-family.js';
import type { Provider } from './provider.js';
import type { AgentSettings } from './settings.js';
import type { AgentEvent, InvokeOptions } from './strategy.js';
import type { ToolGateway } from './tool-gateway.js';

/** For a caller that brings no signal. Agents retry an unreachable model for a very long time. */
const DEFAULT_TIMEOUT_MS = 300_000;

/** Runs a provider once, with all that is the same for every agent: tools, secrets, and stopping. */
export async function invokeProvider(
  provider: Provider,
  settings: AgentSettings,
  prompt: string,
  options: InvokeOptions,
): Promise<unknown> {
  const { schema, tools = [], access = 'none', maxTurns, onEvent } = options;
  const workspace = resolve(options.workspace ?? '.');
  checkOptions(workspace, options);
  const family = new ProcessFamily();
  const credentials = await provider.credentials({ ...process.env, ...settings.env });
  const env = childEnvironment({ ...settings.env, ...family.mark }, credentials);
  const secrets = secretsIn([env, ...tools.map((server) => server.env ?? {})]);
  const gateway = tools.length > 0 ? new (await import('./tool-gateway.js')).ToolGateway(tools) : undefined;

  const stopper = new Stopper(options.signal ?? AbortSignal.timeout(DEFAULT_TIMEOUT_MS), () => {
    family.kill();
    gateway?.kill();
  });
  const { signal, stop } = stopper;
  const emit = (event: AgentEvent) => {
    try {
      if (!signal.aborted) onEvent?.(event.type === 'warning' ? secrets.maskDeep(event) : event);
    } catch (error) {
      stop(error);
    }
  };
  try {
    signal.throwIfAborted();
    const servers = (await gateway?.open(workspace, signal, stop)) ?? [];
    const wanted = options.model || settings.model;
    const model = wanted === 'auto' ? undefined : wanted;
    const call = { prompt, schema, servers, model, workspace, access, maxTurns, settings, env, signal, emit };
    const answer = await provider.run({ ...call, killProcesses: () => family.kill() });
    signal.throwIfAborted();
    checkReached(gateway);
    await gateway?.close();
    return answer;
  } catch (error) {
    stop(error);
    throw maskedError(signal.reason, secrets);
  } finally {
    stopper.release();
  }
}

/** Ends an invocation once, for the first reason that comes: the caller's signal, a failure, or the process's exit. */
class Stopper {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly stop: (reason: unknown) => void;
  readonly release: () => void;

  constructor(outer: AbortSignal, kill: () => void) {
    this.stop = (reason) => {
      if (this.signal.aborted) return;
      kill();
      this.#controller.abort(reason);
    };
    const onAbort = () => this.stop(abortError(outer.reason));
    const forgetExit = onProcessExit(kill);
    outer.addEventListener('abort', onAbort);
    if (outer.aborted) onAbort();
    this.release = () => {
      forgetExit();
      outer.removeEventListener('abort', onAbort);
    };
  }
}

function abortError(reason: unknown): ToolError {
  if (reason instanceof ToolError) return reason;
  return reason instanceof Error && reason.name === 'TimeoutError'
    ? new ToolError('timeout', 'The agent did not finish in time, and was stopped.', { cause: reason })
    : new ToolError('aborted', 'The agent was stopped.', { cause: reason });
}

function checkOptions(workspace: string, { tools = [], access = 'none' }: InvokeOptions): void {
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError('invalid_workspace', `The agent's workspace ${workspace} is not a folder.`);
  }
  if (!['none', 'read', 'write'].includes(access)) {
    throw new InputError('invalid_access', `"access" must be none, read or write, not "${access}".`);
  }
  for (const [index, { name, command }] of tools.entries()) {
    const invalid = (problem: string) => new InputError('invalid_mcp_server', `The MCP server "${name}" ${problem}.`);
    if (typeof name !== 'string' || !/^[\w-]+$/.test(name)) throw invalid('needs a name of letters, digits, - and _');
    if (typeof command !== 'string' || command === '') throw invalid('needs a command');
    if (tools.findIndex((other) => other.name === name) < index) throw invalid('is listed twice');
  }
}

function checkReached(gateway: ToolGateway | undefined): void {
  const [name] = gateway?.unreached ?? [];
  if (name === undefined) return;
  throw new ToolError('mcp_server_failed', `The agent answered without ever connecting to the MCP server "${name}".`);
}

function maskedError(error: unknown, secrets: Secrets): ToolError {
  if (!(error instanceof ToolError)) return new ToolError('agent_failed', secrets.mask(messageOf(error)));
  error.message = secrets.mask(error.message);
  error.stack &&= secrets.mask(error.stack);
  return error;
}
