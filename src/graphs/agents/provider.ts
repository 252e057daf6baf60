import type { AgentSettings } from './settings.js';
import type { Access, AgentEvent } from './strategy.js';

export type JsonSchema = Record<string, unknown>;

/** An MCP server as the agent starts it. It holds no secret, so it may go into a file or onto a command line. */
export interface OfferedServer {
  name: string;
  command: string;
  args: string[];
}

/** One invocation, with its defaults filled in and its tool servers running. */
export interface AgentCall {
  prompt: string;
  schema?: JsonSchema;
  servers: OfferedServer[];
  model?: string;
  workspace: string;
  access: Access;
  maxTurns?: number;
  settings: AgentSettings;
  /** The whole environment of the agent's process. */
  env: Record<string, string>;
  /** When it fires, every process that was started with `env` is killed. */
  signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** Kills those processes now. */
  killProcesses(): void;
}

/** What differs between Claude, Codex and Cursor. */
export interface Provider {
  /** The variables that the agent needs although their names say that they are secret. */
  credentials(env: NodeJS.ProcessEnv): RegExp | Promise<RegExp>;
  /** Resolves with the answer. Settles only once whatever it changed on disk is put back. */
  run(call: AgentCall): Promise<unknown>;
}
