import { spawn } from 'node:child_process';
import { messageOf, ToolError } from '../../../core/errors.js';
import { agentFailure, tooManyTurns } from '../failures.js';
import { loadSdk } from '../installation.js';
import { extractJson } from '../json.js';
import { withObjectRoot } from '../object-root.js';
import { OutputTail } from '../output-tail.js';
import type { AgentCall, Provider } from '../provider.js';
import { ClaudeEvents, usageOf } from './events.js';
import { claudeOptions } from './options.js';
import type { ClaudeMessage, ClaudeSdk, ResultMessage, SpawnRequest } from './sdk-types.js';

const GAVE_UP_ON_SCHEMA = 'error_max_structured_output_retries';

export const claude: Provider = {
  credentials: (env) =>
    env.CLAUDE_CODE_USE_BEDROCK || env.CLAUDE_CODE_USE_VERTEX || env.CLAUDE_CODE_USE_FOUNDRY
      ? /^(ANTHROPIC|CLAUDE|AWS|GOOGLE|AZURE)_|^MAX_\w+_TOKENS$/
      : /^(ANTHROPIC|CLAUDE)_|^MAX_\w+_TOKENS$/,

  async run(call) {
    const sdk = await loadSdk<ClaudeSdk>('claude');
    const format = call.schema && withObjectRoot(call.schema);
    const stderr = new OutputTail();
    // We start the process ourselves, because the SDK's abort leaves the agent working for two more seconds.
    const spawnClaudeCodeProcess = ({ command, args, cwd, env }: SpawnRequest) => {
      call.signal.throwIfAborted();
      const child = spawn(command, args, { cwd, env });
      call.signal.addEventListener('abort', () => child.kill('SIGKILL'));
      stderr.follow(child.stderr);
      return child;
    };

    let result: ResultMessage;
    try {
      const options = { ...claudeOptions(call, format?.schema), spawnClaudeCodeProcess };
      result = await follow(sdk.query({ prompt: call.prompt, options }), call);
    } catch (error) {
      throw error instanceof ToolError ? error : failure(`${messageOf(error)}\n${stderr}`);
    }
    const text = result.result ?? '';
    if (format === undefined) return text;
    // A model that never gives its structured answer still ends in success.
    const answer = result.structured_output ?? extractJson(text);
    return answer === undefined ? text : format.decode(answer);
  },
};

async function follow(messages: AsyncIterable<ClaudeMessage>, call: AgentCall): Promise<ResultMessage> {
  const events = new ClaudeEvents(call.servers.map((server) => server.name));
  let result: ResultMessage | undefined;
  for await (const message of messages) {
    if (message.type === 'system') checkSystemMessage(message, call);
    if (message.type === 'result') {
      result = message;
      call.emit({ type: 'usage', usage: usageOf(result) });
      // The invalid answer is returned, so that the caller can ask for a correction without repeating any write.
      if (result.subtype === GAVE_UP_ON_SCHEMA) return { ...result, structured_output: events.lastAnswer };
      checkResult(result, call);
    }
    if (message.type !== 'assistant' && message.type !== 'user') continue;
    if (message.error !== undefined || typeof message.message.content === 'string') continue;
    for (const block of message.message.content) {
      const event = events.of(block);
      if (event && (message.type === 'assistant' || event.type === 'tool-end')) call.emit(event);
    }
  }
  if (result === undefined) throw new Error('it ended without an answer');
  return result;
}

function checkSystemMessage(message: ClaudeMessage & { type: 'system' }, call: AgentCall): void {
  if (message.subtype === 'init') {
    const dead = message.mcp_servers.find(({ status }) => status !== 'connected' && status !== 'pending');
    if (dead) throw new ToolError('mcp_server_failed', `Claude could not connect to the MCP server "${dead.name}".`);
  }
  if (message.subtype === 'api_retry') {
    const answer = `${message.error_status ?? 'no answer'} (${message.error})`;
    // Claude would try a refused key ten times. Once more is enough to refresh a login.
    if (message.error_status === 401 && message.attempt > 1) throw failure(answer);
    call.emit({ type: 'warning', message: `Claude is trying its model again after ${answer}.` });
  }
}

function checkResult(result: ResultMessage, call: AgentCall): void {
  if (result.subtype === 'error_max_turns') throw tooManyTurns('Claude', call.maxTurns);
  const report = result.errors?.join('\n') || result.result || result.subtype;
  // A refusal by the API has the subtype `success`.
  if (result.is_error || result.subtype !== 'success') throw failure(report);
}

function failure(report: string): ToolError {
  return agentFailure('Claude', report, 'ANTHROPIC_API_KEY');
}
