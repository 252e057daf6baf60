import type { AgentEvent, AgentUsage } from '../strategy.js';
import { textOfContent } from '../tool-content.js';
import type { ContentBlock, ResultMessage } from './sdk-types.js';

/** Turns Claude's content blocks into events. The tool through which it gives its answer is no tool call. */
export class ClaudeEvents {
  /** What the model last offered as its structured answer, whether or not Claude accepted it. */
  lastAnswer: unknown;
  readonly #answerCalls = new Set<string>();
  readonly #servers: string[];

  constructor(servers: string[]) {
    this.#servers = servers.toSorted((a, b) => b.length - a.length);
  }

  of(block: ContentBlock): AgentEvent | undefined {
    switch (block.type) {
      case 'text':
        return { type: 'text', text: block.text };
      case 'tool_use':
        if (block.name !== 'StructuredOutput') {
          return { type: 'tool-start', id: block.id, ...this.#nameOf(block.name), input: block.input };
        }
        this.#answerCalls.add(block.id);
        this.lastAnswer = block.input;
        return undefined;
      case 'tool_result': {
        if (this.#answerCalls.has(block.tool_use_id)) return undefined;
        const text = textOfContent(block.content);
        return { type: 'tool-end', id: block.tool_use_id, ...(block.is_error ? { error: text } : { result: text }) };
      }
      default:
        return undefined;
    }
  }

  #nameOf(name: string): { name: string; server?: string } {
    const server = this.#servers.find((server) => name.startsWith(`mcp__${server}__`));
    return server === undefined ? { name } : { name: name.slice(`mcp__${server}__`.length), server };
  }
}

export function usageOf({ usage, total_cost_usd, num_turns }: ResultMessage): AgentUsage {
  return {
    inputTokens: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0),
    outputTokens: usage.output_tokens,
    costUsd: total_cost_usd,
    turns: num_turns,
  };
}
