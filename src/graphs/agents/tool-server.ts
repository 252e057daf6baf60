import { setTimeout as delay } from 'node:timers/promises';
import { type CallToolRequest, type CallToolResult, Client, type Tool } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { codeOf, messageOf, ToolError } from '../../core/errors.js';
import { childEnvironment } from './environment.js';
import { OutputTail } from './output-tail.js';
import { ProcessFamily } from './process-family.js';
import type { AgentToolServer } from './strategy.js';

/** Long enough for `npx` to fetch a server. */
const START_TIMEOUT_MS = 120_000;
const CLOSE_GRACE_MS = 2000;
/** The caller's deadline governs a tool call, so the MCP client's own limit is set very high. */
export const TOOL_TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** A running MCP server, with only its own secrets in its environment and only its declared tools on offer. */
export class ToolServer {
  tools: Tool[] = [];
  readonly #client = new Client({ name: 'catwalk', version: '1' });
  readonly #family = new ProcessFamily();
  readonly #stderr = new OutputTail();
  #isClosing = false;

  constructor(readonly declared: AgentToolServer) {}

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  /** `onDeath` is called if the server ends by itself later. */
  async start(cwd: string, signal: AbortSignal, onDeath: (error: ToolError) => void): Promise<void> {
    const { command, args, env } = this.declared;
    const environment = childEnvironment({ ...env, ...this.#family.mark });
    const transport = new StdioClientTransport({ command, args, cwd, env: environment, stderr: 'pipe' });
    this.#stderr.follow(transport.stderr);
    try {
      await this.#client.connect(transport, { signal, timeout: START_TIMEOUT_MS });
      this.tools = (await this.#client.listTools(undefined, { signal, timeout: START_TIMEOUT_MS })).tools;
    } catch (error) {
      const cause = codeOf(error) === 'ENOENT' ? `there is no command "${command}"` : messageOf(error);
      throw this.#failure(`did not start: ${cause}`);
    }
    this.#keepDeclaredTools();
    this.#client.onclose = () => {
      if (!this.#isClosing) onDeath(this.#failure('ended while the agent was working'));
    };
  }

  async call({ name, arguments: input }: CallToolRequest['params'], signal: AbortSignal): Promise<CallToolResult> {
    if (!this.tools.some((tool) => tool.name === name)) {
      return { isError: true, content: [{ type: 'text', text: `The tool "${name}" is not available.` }] };
    }
    return this.#client.callTool({ name, arguments: input }, { signal, timeout: TOOL_TIMEOUT_MS });
  }

  /** Ends the server's input, which asks it to finish, and kills what is left of it. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.race([this.#client.close(), delay(CLOSE_GRACE_MS, undefined, { ref: false })]);
    this.kill();
  }

  kill(): void {
    this.#isClosing = true;
    this.#family.kill();
  }

  #keepDeclaredTools(): void {
    const declared = this.declared.tools;
    if (declared === undefined) return;
    const names = this.tools.map((tool) => tool.name);
    const missing = declared.find((name) => !names.includes(name));
    if (missing !== undefined) throw this.#failure(`has no tool "${missing}". It has: ${names.join(', ')}`);
    this.tools = this.tools.filter((tool) => declared.includes(tool.name));
  }

  #failure(what: string): ToolError {
    const message = `The MCP server "${this.declared.name}" ${what}.\n${this.#stderr}`;
    return new ToolError('mcp_server_failed', message.trim());
  }
}
