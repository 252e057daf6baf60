/** What an agent's own file and shell tools may do in the workspace. */
export type Access = 'none' | 'read' | 'write';

/** An MCP server that the agent may use. */
export interface AgentToolServer {
  name: string;
  command: string;
  args?: string[];
  env?: Record<string, string>;
  /** The only tools that the agent gets from it. Default: all. */
  tools?: string[];
}

export interface AgentUsage {
  inputTokens: number;
  outputTokens: number;
  costUsd?: number;
  turns?: number;
}

export type AgentEvent =
  | { type: 'text'; text: string }
  /** `server` names the MCP server, and is absent for the agent's own tools. */
  | { type: 'tool-start'; id: string; name: string; server?: string; input: unknown }
  | { type: 'tool-end'; id: string; result?: unknown; error?: string }
  | { type: 'usage'; usage: AgentUsage }
  | { type: 'warning'; message: string };

export interface InvokeOptions {
  /** The JSON Schema (draft 7) of the answer. Without one, the answer is text. */
  schema?: Record<string, unknown>;
  tools?: AgentToolServer[];
  model?: string;
  workspace?: string;
  access?: Access;
  maxTurns?: number;
  signal?: AbortSignal;
  onEvent?: (event: AgentEvent) => void;
}

export interface AgentStrategy {
  /** Resolves with the answer, parsed or as text. The caller validates it. */
  invoke(prompt: string, options: InvokeOptions): Promise<unknown>;
  /** Is this agent available? */
  canHandle?(context?: unknown): boolean | Promise<boolean>;
  getName?(): string;
}

abstract class BaseAgentStrategy implements AgentStrategy {
  abstract invoke(prompt: string, options: InvokeOptions): Promise<unknown>;

  canHandle(_context?: unknown): boolean | Promise<boolean> {
    return true;
  }

  getName(): string {
    return this.constructor.name;
  }
}

/** A base class for an agent of your own. Any object with `invoke` will do as well. */
export const AgentStrategy = BaseAgentStrategy;
