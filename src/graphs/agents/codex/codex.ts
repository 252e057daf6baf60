import { messageOf, ToolError } from '../../../core/errors.js';
import { agentFailure } from '../failures.js';
import { loadSdk } from '../installation.js';
import { extractJson } from '../json.js';
import type { AgentCall, Provider } from '../provider.js';
import { TurnCounter } from '../turn-counter.js';
import { CodexEvents } from './events.js';
import { guardedTurn } from './guarded-turn.js';
import { codexOptions, codexServerName, threadOptions } from './options.js';
import type { CodexEvent, CodexSdk } from './sdk-types.js';
import { strictFormat } from './strict-schema.js';
import { readUserConfig } from './user-config.js';

export const codex: Provider = {
  async credentials(env) {
    const named = (await readUserConfig(env)).keyVariables.filter((name) => /^\w+$/.test(name));
    return new RegExp(`^(${['(CODEX|OPENAI)_.*', ...named].join('|')})$`);
  },

  async run(call) {
    const [{ Codex }, user] = await Promise.all([loadSdk<CodexSdk>('codex'), readUserConfig(call.env)]);
    const format = call.schema && strictFormat(call.schema);
    const servers = new Map(call.servers.map(({ name }) => [codexServerName(name, user), name]));
    try {
      const thread = new Codex(codexOptions(call, user)).startThread(threadOptions(call));
      const events = guardedTurn(thread, call.prompt, format?.schema, call.signal);
      const text = await follow(events, new CodexEvents(servers), call);
      const answer = format && extractJson(text);
      return answer === undefined ? text : format?.decode(answer);
    } catch (error) {
      throw error instanceof ToolError ? error : failure(messageOf(error));
    }
  },
};

/** Resolves with the last message. */
async function follow(stream: AsyncIterable<CodexEvent>, events: CodexEvents, call: AgentCall): Promise<string> {
  const counter = new TurnCounter('Codex', call.maxTurns);
  let lastMessage = '';
  let isComplete = false;
  for await (const entry of stream) {
    if (entry.type === 'turn.failed') throw failure(entry.error.message);
    if (entry.type === 'error') call.emit({ type: 'warning', message: `Codex: ${entry.message}` });
    if (entry.type === 'turn.completed') {
      isComplete = true;
      const { input_tokens: inputTokens, output_tokens: outputTokens } = entry.usage;
      call.emit({ type: 'usage', usage: { inputTokens, outputTokens, turns: counter.turns } });
    }
    if (entry.type !== 'item.started' && entry.type !== 'item.completed') continue;
    for (const event of events.of(entry.item, entry.type === 'item.completed')) {
      counter.count(event);
      if (event.type === 'text') lastMessage = event.text;
      call.emit(event);
    }
  }
  if (!isComplete) throw failure('it ended without an answer');
  return lastMessage;
}

function failure(report: string): ToolError {
  return agentFailure('Codex', report, 'CODEX_API_KEY');
}
