import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRecord, parseJson } from '../../../core/data-path.js';
import type { AgentCall } from '../provider.js';
import type { Access } from '../strategy.js';

const DENIED: Record<Access, string[]> = {
  none: ['Shell(*)', 'Write(**)', 'Read(**)'],
  read: ['Shell(*)', 'Write(**)'],
  write: [],
};

/** The files in the workspace's `.cursor/` that give Cursor what the call declares and no more, by name. */
export function cursorConfig({ servers, access, env }: AgentCall, workspace: string): Map<string, object> {
  const files = new Map<string, object>();
  if (servers.length > 0 || serverNamesIn(workspace).length > 0) {
    const entries = servers.map(({ name, command, args }) => [name, { command, args }]);
    files.set('mcp.json', { mcpServers: Object.fromEntries(entries) });
  }

  const undeclared = serverNamesIn(env.HOME || homedir()).filter((name) => !servers.some((one) => one.name === name));
  const denied = [...DENIED[access], ...undeclared.map((name) => `Mcp(${name}:*)`)];
  if (denied.length > 0) {
    const { permissions } = readConfig(workspace, 'cli.json');
    const deniedByUser = isRecord(permissions) && Array.isArray(permissions.deny) ? permissions.deny : [];
    files.set('cli.json', { permissions: { allow: [], deny: [...deniedByUser, ...denied] } });
  }
  return files;
}

function serverNamesIn(folder: string): string[] {
  const { mcpServers } = readConfig(folder, 'mcp.json');
  return isRecord(mcpServers) ? Object.keys(mcpServers) : [];
}

function readConfig(folder: string, name: string): Record<string, unknown> {
  try {
    const config = parseJson(readFileSync(join(folder, '.cursor', name), 'utf8').replace(/^\uFEFF/, ''));
    return isRecord(config) ? config : {};
  } catch {
    return {};
  }
}
