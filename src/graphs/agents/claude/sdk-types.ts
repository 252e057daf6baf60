// The part of @anthropic-ai/claude-agent-sdk that is used here. It is an optional peer, so its types may be absent.

export type ContentBlock =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content?: unknown; is_error?: boolean };

export interface ResultMessage {
  type: 'result';
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  num_turns: number;
  total_cost_usd: number;
  usage: {
    input_tokens: number;
    output_tokens: number;
    cache_creation_input_tokens?: number;
    cache_read_input_tokens?: number;
  };
}

export type ClaudeMessage =
  | { type: 'system'; subtype: 'init'; mcp_servers: { name: string; status: string }[] }
  | { type: 'system'; subtype: 'api_retry'; attempt: number; error_status: number | null; error: string }
  | { type: 'assistant' | 'user'; message: { content: string | ContentBlock[] }; error?: string }
  | ResultMessage;

export interface SpawnRequest {
  command: string;
  args: string[];
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

export interface ClaudeSdk {
  query(request: { prompt: string; options: Record<string, unknown> }): AsyncIterable<ClaudeMessage>;
}
