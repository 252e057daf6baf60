import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentNamed } from '../../src/graphs/agents/registry.js';
import { ROOT, tempFolder } from './cli.js';
import { startScriptedModel } from './scripted-model.js';

/** A built-in agent in this process, with a scripted model and a workspace that holds `plan.txt`. */
export async function scriptedAgent(name, script, settings = {}) {
  const model = (await startScriptedModel(script)).useInThisProcess();
  const workspace = tempFolder({ 'plan.txt': 'The plan is ready.\n' });
  const agent = agentNamed(name, { agent: { [name]: settings } });
  const events = [];
  return {
    model,
    workspace,
    invoke: (prompt, options) =>
      agent.invoke(prompt, { workspace, onEvent: (event) => events.push(event), ...options }),
    eventsOf: (type) => events.filter((event) => event.type === type),
  };
}

/** The sample MCP server, and what it has noted. */
export function sampleServer({ env, ...fields } = {}) {
  const notes = join(tempFolder({ notes: '' }), 'notes');
  const lines = () => readFileSync(notes, 'utf8').split('\n').filter(Boolean);
  return {
    name: 'sample',
    command: process.execPath,
    args: [join(ROOT, 'test/support/sample-mcp-server.mjs')],
    env: { NOTES: notes, ...env },
    ...fields,
    pid: () => Number(lines()[0]),
    calls: () => lines().slice(1),
  };
}

/** A process that has ended but that nobody has waited for yet is not running. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}
