import { openBridge } from '../../mcp/bridge.js';
import type { AgentTool } from '../../tools/tool.js';
import type { OpenSkill } from '../engine/skill.js';

/** Offers in-process tools for one attempt of a node. Each tool calls the node's `noteWrite` itself. */
export async function openTools(name: string, tools: readonly AgentTool[]): Promise<OpenSkill> {
  const { server, close } = await openBridge(name, tools);
  return { servers: [server], writes: 'reported', close };
}
