import type { AgentEvent } from '../strategy.js';
import { textOfContent } from '../tool-content.js';
import type { CodexItem } from './sdk-types.js';

interface ToolUse {
  name: string;
  server?: string;
  input: unknown;
  output: string;
  hasFailed: boolean;
}

/** Turns Codex's items into events. Some tools report only their end. */
export class CodexEvents {
  readonly #started = new Set<string>();

  /** `servers` gives the declared name for each of Codex's. */
  constructor(private readonly servers: Map<string, string>) {}

  *of(item: CodexItem, isComplete: boolean): Iterable<AgentEvent> {
    if (isComplete && item.type === 'agent_message') yield { type: 'text', text: item.text };
    if (isComplete && item.type === 'error') yield { type: 'warning', message: `Codex: ${item.message}` };
    const use = this.#toolUseOf(item);
    if (use === undefined) return;

    const { output, hasFailed, ...start } = use;
    if (!this.#started.has(item.id)) yield { type: 'tool-start', id: item.id, ...start };
    this.#started.add(item.id);
    if (!isComplete) return;
    yield { type: 'tool-end', id: item.id, ...(hasFailed ? { error: output || 'It failed.' } : { result: output }) };
  }

  #toolUseOf(item: CodexItem): ToolUse | undefined {
    const hasFailed = 'status' in item && item.status !== 'completed';
    switch (item.type) {
      case 'mcp_tool_call': {
        const output = item.error?.message ?? textOfContent(item.result?.content);
        const server = this.servers.get(item.server) ?? item.server;
        return { name: item.tool, server, input: item.arguments, output, hasFailed };
      }
      case 'command_execution':
        return { name: 'exec_command', input: { command: item.command }, output: item.aggregated_output, hasFailed };
      case 'file_change':
        return { name: 'apply_patch', input: { changes: item.changes }, output: '', hasFailed };
      default:
        return undefined;
    }
  }
}
