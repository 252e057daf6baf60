// The part of @openai/codex-sdk that is used here. It is an optional peer, so its types may be absent.

type Status = 'in_progress' | 'completed' | 'failed' | 'declined';

export type CodexItem = { id: string } & (
  | { type: 'agent_message'; text: string }
  | { type: 'command_execution'; command: string; aggregated_output: string; exit_code?: number; status: Status }
  | { type: 'file_change'; changes: { path: string; kind: string }[]; status: Status }
  | {
      type: 'mcp_tool_call';
      server: string;
      tool: string;
      arguments: unknown;
      result?: { content: unknown[]; structured_content?: unknown } | null;
      error?: { message: string } | null;
      status: Status;
    }
  | { type: 'error'; message: string }
);

export type CodexEvent =
  | { type: 'item.started' | 'item.completed'; item: CodexItem }
  | { type: 'turn.completed'; usage: { input_tokens: number; output_tokens: number } }
  | { type: 'turn.failed'; error: { message: string } }
  | { type: 'error'; message: string };

export interface CodexThread {
  runStreamed(
    prompt: string,
    options: { outputSchema?: unknown; signal?: AbortSignal },
  ): Promise<{ events: AsyncIterable<CodexEvent> }>;
}

export interface CodexSdk {
  Codex: new (options: Record<string, unknown>) => { startThread(options: Record<string, unknown>): CodexThread };
}
