import { onTestFinished } from 'vitest';
import { silentLog } from '../../../src/core/log.js';
import { Secrets } from '../../../src/core/secrets.js';
import { WorkflowState } from '../../../src/graphs/engine/state.js';
import { findSkill } from '../../../src/graphs/skills/registry.js';
import { callTool, connectTo } from '../../support/mcp.js';

/** What the engine hands a skill for one attempt. `writes` holds the notes that were not withdrawn. */
export function nodeScope(env = {}) {
  const writes = new Set();
  function noteWrite() {
    const note = { withdraw: () => writes.delete(note) };
    writes.add(note);
    return note;
  }
  const signal = new AbortController().signal;
  return {
    nodeName: 'work',
    env,
    state: new WorkflowState(),
    signal,
    secrets: new Secrets(),
    log: silentLog,
    noteWrite,
    writes,
  };
}

/** Opens a registered skill, and connects an MCP client to its server as an agent would. */
export async function useSkill(name, env = {}) {
  const scope = nodeScope(env);
  const opened = await findSkill(name).open(scope);
  onTestFinished(() => opened.close?.());
  const client = await connectTo(opened.servers[0]);
  return { scope, client, call: (tool, input, options) => callTool(client, tool, input, options) };
}
