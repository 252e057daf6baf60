import { isRecord } from '../../../core/data-path.js';
import type { AgentEvent, AgentUsage } from '../strategy.js';
import { textOfContent } from '../tool-content.js';

type Fields = Record<string, unknown>;

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** The event for one line of Cursor's `stream-json`. Kinds that are not known here, such as `thinking`, have none. */
export function eventOf(line: Fields): AgentEvent | undefined {
  if (line.type === 'assistant') return { type: 'text', text: textOfContent(fieldsOf(line.message).content) };
  if (line.type !== 'tool_call') return undefined;

  const id = String(line.call_id);
  const [key = 'unknown', body] =
    Object.entries(fieldsOf(line.tool_call)).find(([name]) => name.endsWith('ToolCall')) ?? [];
  const { args, result } = fieldsOf(body);
  if (line.subtype === 'completed') return { type: 'tool-end', id, ...outcomeOf(fieldsOf(result)) };
  if (line.subtype !== 'started') return undefined;
  if (key !== 'mcpToolCall') return { type: 'tool-start', id, name: key.replace(/ToolCall$/, ''), input: args };
  const { providerIdentifier, toolName, args: input } = fieldsOf(args);
  return { type: 'tool-start', id, name: String(toolName), server: String(providerIdentifier), input };
}

function outcomeOf(result: Fields): { result: string } | { error: string } {
  if (!('success' in result)) return { error: JSON.stringify(result) };
  const { content, stdout, isError } = fieldsOf(result.success);
  const output = content ?? stdout;
  const text = output === undefined ? JSON.stringify(result.success) : textOfContent(output);
  return isError ? { error: text } : { result: text };
}

export function usageOf(result: Fields, turns: number): AgentUsage {
  const tokens = (kind: string) => Number(fieldsOf(result.usage)[`${kind}Tokens`] ?? 0);
  const inputTokens = tokens('input') + tokens('cacheRead') + tokens('cacheWrite');
  return { inputTokens, outputTokens: tokens('output'), turns };
}
