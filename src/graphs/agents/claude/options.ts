import type { AgentCall, JsonSchema } from '../provider.js';
import type { Access } from '../strategy.js';

const READ_TOOLS = ['Read', 'Glob', 'Grep'];

/** `tools` exist; `allowed` need no approval. Reading inside the workspace needs none, and `Edit` rules cover `Write`. */
const BUILT_IN_TOOLS: Record<Access, { tools: string[]; allowed: string[] }> = {
  none: { tools: [], allowed: [] },
  read: { tools: READ_TOOLS, allowed: [] },
  write: { tools: [...READ_TOOLS, 'Edit', 'Write', 'NotebookEdit', 'Bash'], allowed: ['Edit(./**)', 'Bash'] },
};

export function claudeOptions(call: AgentCall, schema: JsonSchema | undefined): Record<string, unknown> {
  const { tools, allowed } = BUILT_IN_TOOLS[call.access];
  const servers = call.servers.map(({ name, command, args }) => [name, { command, args, alwaysLoad: true }]);
  return {
    cwd: call.workspace,
    model: call.model && claudeModel(call.model),
    maxTurns: call.maxTurns,
    outputFormat: schema && { type: 'json_schema', schema },
    pathToClaudeCodeExecutable: call.settings.executable,
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1', ...call.env },
    tools,
    allowedTools: [...allowed, ...call.servers.map(({ name }) => `mcp__${name}__*`)],
    permissionMode: 'dontAsk',
    mcpServers: Object.fromEntries(servers),
    // The user's own servers, hooks and permissions are not the node's.
    strictMcpConfig: true,
    settingSources: [],
    // Else "@path" in a prompt attaches that file whatever the access, and "/name" runs one of Claude's commands.
    verbatimPrompts: true,
    persistSession: false,
    systemPrompt: call.access === 'none' ? undefined : { type: 'preset', preset: 'claude_code' },
  };
}

/** `sonnet-4.6` and `claude-opus-4` as the API spells them. Claude sends any name on as it is. */
export function claudeModel(name: string): string {
  const [, family, major, minor = major === '4' ? '0' : undefined] =
    /^(?:claude-)?(opus|sonnet|haiku)-(\d)(?:[.-](\d))?$/.exec(name) ?? [];
  return family === undefined ? name : ['claude', family, major, minor].filter(Boolean).join('-');
}
